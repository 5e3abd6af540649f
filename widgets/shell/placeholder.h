#pragma once

#include "models/api/linkstatus.h"

#include <QWidget>

class QLabel;
class QPushButton;

namespace batchscope {

/// Takes the place of the pages while there is nothing to show. It offers ways to begin, says that it is
/// connecting, or says why connecting failed.
class Placeholder : public QWidget
{
    Q_OBJECT

public:
    Placeholder();

    /// An empty `context` means that no context is chosen.
    void showStatus(const QString &context, const LinkStatus &link, bool hasContexts);

    /// Says why a moment from history cannot be shown. `problem` is empty while the moment is still loading.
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
