#pragma once

#include "models/analysis/analysis.h"
#include "models/history/usage.h"
#include "models/session/session.h"
#include "widgets/charts/figures/figure.h"
#include "widgets/charts/timeline.h"
class QWidget;

namespace batchscope {

/// Saves the Overview, or every chart of the open context, from the window.
class ChartExport : public QObject
{
    Q_OBJECT

public:
    using ReadUsage = std::function<QFuture<AnalysisPtr>(const UsageQuery &)>;

    ChartExport(Session &session, const Timeline &timeline, ReadUsage readUsage, QWidget *window);

    void saveOverview();
    void saveAll();

signals:
    void finished(const batchscope::Result<QString> &outcome);

private:
    /// Asks first, if that would replace files.
    void saveAllInto(const QString &folder);
    void start(const QString &folder);
    /// Draws the next chart once the last is written, so that the window stays alive.
    void step();
    template <typename Answer, typename Use>
    void await(const QFuture<Answer> &future, Use use);
    void write(const Analysis &analysis);

    Session &m_session;
    const Timeline &m_timeline;
    ReadUsage m_readUsage;
    QWidget *m_window;

    // Of the export in progress.
    std::vector<std::unique_ptr<Figure>> m_left;
    AnalysisPtr m_analysis;
    QString m_folder;
    qint64 m_saved = 0;
};

} // namespace batchscope
