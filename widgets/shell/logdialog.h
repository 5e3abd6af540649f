#pragma once

#include "models/support/logfeed.h"
#include "widgets/kit/links.h"

#include <QDialog>
#include <QFutureWatcher>
#include <QTimer>

class QCheckBox;
class QComboBox;
class QLabel;

namespace batchscope {

class LogView;
class TextSearch;

/// The log of any container of a job, to follow, search and save. It deletes itself when it is closed.
class LogDialog : public QDialog
{
    Q_OBJECT

public:
    using Containers = Result<std::vector<LoggingContainer>>;
    struct Fetch {
        std::function<QFuture<Containers>(const LogSource &)> containers;
        std::function<QFuture<std::shared_ptr<LogFeed>>(const LogSource &, bool follows)> log;
    };

    LogDialog(const JobLogs &logs, Fetch fetch, QWidget *parent);
    ~LogDialog() override;
    Q_DISABLE_COPY_MOVE(LogDialog)

private:
    void layOut(const QString &job);
    void choosePod(const QString &pod);
    void offerContainers();
    void chooseContainer();
    void read();
    void stopReading();
    void takeLines();
    void showProblem(const QString &message);
    void save();

    Fetch m_fetch;
    LogSource m_source;
    std::vector<LoggingContainer> m_containers;
    QComboBox *m_podBox;
    QComboBox *m_containerBox;
    QCheckBox *m_previous;
    QCheckBox *m_follow;
    LogView *m_text;
    TextSearch *m_search;
    QLabel *m_state;
    QFutureWatcher<Containers> m_listing;
    QFutureWatcher<std::shared_ptr<LogFeed>> m_opening;
    std::shared_ptr<LogFeed> m_feed;
    QTimer m_tick;
    QTimer m_recount;
};

} // namespace batchscope
