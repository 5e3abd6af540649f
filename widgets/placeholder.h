#pragma once

#include "models/api/linkstatus.h"

#include <QWidget>

class QLabel;
class QPushButton;

namespace batchscope {

/// Stands in for the pages while nothing has been read: connecting, or why that failed.
class Placeholder : public QWidget
{
    Q_OBJECT

public:
    Placeholder();

    /// An empty name means that no context is chosen.
    void showStatus(const QString &context, const LinkStatus &link);

signals:
    void retryWanted();
    void switchWanted();

private:
    QLabel *m_title;
    QLabel *m_detail;
    QPushButton *m_retry;
};

} // namespace batchscope
