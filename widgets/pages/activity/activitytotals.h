#pragma once

#include "models/history/activity.h"
#include "widgets/charts/timecard.h"
#include "widgets/pages/activity/eventsdialog.h"

#include <QFrame>
#include <QHash>

class QToolButton;

namespace batchscope {

/// A table with each job event's total over the time range, by framework and namespace. On request, it shows
/// the job operator's own count beside each total. Double-clicking a total lists the objects behind it.
class ActivityTotals : public QFrame
{
    Q_OBJECT

public:
    ActivityTotals(Timeline &timeline, EventsDialog::Fetch fetchEvents);

    void setScope(const std::optional<Scope> &scope);

signals:
    void exported(const batchscope::Result<QString> &outcome);

private:
    void fill();
    void showSubtitle();
    void listEventsAt(const QModelIndex &index);

    EventsDialog::Fetch m_fetchEvents;
    ContextLabel m_context;
    /// One feed for each of `activityQueries`, in the same order.
    std::vector<std::unique_ptr<SeriesFeed>> m_feeds;
    std::vector<ActivityRow> m_rows;
    /// The range over which each metric in `m_rows` was counted. The ranges may differ, because the answers
    /// arrive one by one.
    QHash<QString, TimeRange> m_ranges;
    QLabel *m_subtitle;
    QToolButton *m_withOperators;
    RowsView *m_table;
    QTimer m_fillSoon;
};

} // namespace batchscope
