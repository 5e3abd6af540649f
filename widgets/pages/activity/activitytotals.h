#pragma once

#include "widgets/charts/timecard.h"

#include <QFrame>

class QTableWidget;

namespace batchscope {

/// Each job event's total over the range, by framework and namespace, with the operator's own count beside
/// it.
class ActivityTotals : public QFrame
{
    Q_OBJECT

public:
    explicit ActivityTotals(Timeline &timeline);

    void setScope(const std::optional<Scope> &scope);

signals:
    void exported(const batchscope::Result<QString> &outcome);

private:
    void fill();

    /// For each event, ours and then the operators'.
    std::vector<std::unique_ptr<SeriesFeed>> m_feeds;
    Sheet m_sheet;
    QLabel *m_subtitle;
    QTableWidget *m_table;
    QTimer m_fillSoon;
};

} // namespace batchscope
