#pragma once

#include "models/simulation/whatifchange.h"

#include <QFrame>

class QToolButton;

namespace batchscope {

class TwoLineList;

/// The changes of a what-if, which the operator can take back one by one.
class ChangesCard : public QFrame
{
    Q_OBJECT

public:
    ChangesCard();

    void setChanges(const WhatIfChanges &changes);

signals:
    void manifestWanted();
    void removalWanted(int index);
    void clearingWanted();

private:
    TwoLineList *m_list;
    QToolButton *m_remove;
    QToolButton *m_clear;
};

} // namespace batchscope
