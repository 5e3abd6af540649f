#pragma once

#include "models/api/linkstatus.h"

#include <QWidget>

class QLabel;
class QPushButton;

namespace batchscope {

/// Stands in for the pages while nothing has been read: the ways to begin, connecting, or why that failed.
class Placeholder : public QWidget
{
    Q_OBJECT

public:
    Placeholder();

    /// An empty name means that no context is chosen.
    void showStatus(const QString &context, const LinkStatus &link, bool hasContexts);

    /// In place of a moment from history. `problem` is empty while that loads.
    void showMissingMoment(const QString &problem);

signals:
    void retryWanted();
    void switchWanted();
    void importWanted();
    void demoWanted();

private:
    QLabel *m_title;
    QLabel *m_detail;
    QPushButton *m_retry;
    QPushButton *m_choose;
    QPushButton *m_import;
    QPushButton *m_demo;
    QLabel *m_icon;
};

} // namespace batchscope
