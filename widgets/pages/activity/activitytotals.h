#pragma once

#include "models/history/activity.h"
#include "widgets/charts/timecard.h"
#include "widgets/pages/activity/eventsdialog.h"

#include <QFrame>
#include <QHash>

class QToolButton;

namespace batchscope {

/// Each job event's total over the range, by framework and namespace, and on request the operator's own
/// count beside it. A count opens the jobs behind it.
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
    /// In step with `activityQueries`.
    std::vector<std::unique_ptr<SeriesFeed>> m_feeds;
    std::vector<ActivityRow> m_rows;
    /// What each metric in `m_rows` was counted over. The answers come one by one, so these may differ.
    QHash<QString, TimeRange> m_ranges;
    QLabel *m_subtitle;
    QToolButton *m_withOperators;
    RowsView *m_table;
    QTimer m_fillSoon;
};

} // namespace batchscope
