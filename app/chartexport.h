#pragma once

#include "models/session/session.h"
#include "widgets/charts/chart.h"
#include "widgets/charts/timeline.h"

#include <QFutureWatcher>

class QWidget;

namespace batchscope {

/// Saves the Overview, or every chart of the open context, from the window.
class ChartExport : public QObject, private ChartSource
{
    Q_OBJECT

public:
    using ReadUsage = std::function<QFuture<UsagePtr>(const UsageQuery &)>;

    ChartExport(Session &session, const Timeline &timeline, ReadUsage readUsage, QWidget *window);

    void saveOverview();
    void saveAll();

signals:
    void finished(const batchscope::Result<QString> &outcome);

private:
    AnalysisPtr cluster() override { return m_analysis; }
    FleetPtr fleet() override { return nullptr; }
    QFuture<SeriesSet> series(const SeriesQuery &query) override { return m_timeline.fetch(query); }
    QFuture<Rebalance> rebalance() override { return m_session.previewRebalance(); }
    QFuture<UsagePtr> usage(UsageGrouping by) override;

    /// Asks first, if that would replace files.
    void saveAllInto(const QString &folder);
    void start(const QString &folder);
    /// Draws the next chart once the last is written, so that the window stays alive.
    void step();
    void writeLoaded();
    void finish(const Result<QString> &outcome);

    Session &m_session;
    const Timeline &m_timeline;
    ReadUsage m_readUsage;
    QWidget *m_window;

    // Of the export in progress.
    std::vector<Chart> m_left;
    QFutureWatcher<FigurePtr> m_loading;
    AnalysisPtr m_analysis;
    QString m_folder;
    qint64 m_saved = 0;
};

} // namespace batchscope
