#pragma once

#include "models/simulation/whatifoutcome.h"

#include <QFrame>

class QLabel;
class QStackedWidget;

namespace batchscope {

class CopyButton;
class RowsView;
class Segments;
class TextView;

/// Shows the outcome of a what-if, with the quotas that change, the assumptions, and the commands that would
/// make the changes real.
class OutcomeCard : public QFrame
{
    Q_OBJECT

public:
    OutcomeCard();

    void showOutcome(const WhatIfOutcome &outcome);
    void showNotice(const QString &title, const QString &text);

private:
    QLabel *m_title;
    QLabel *m_notice;
    QWidget *m_noticeArea;
    QStackedWidget *m_sections;
    Segments *m_choice;
    RowsView *m_quotas;
    QLabel *m_assumptions;
    TextView *m_commands;
    CopyButton *m_copy;
    QWidget *m_bar;
};

} // namespace batchscope
