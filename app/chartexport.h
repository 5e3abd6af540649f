#pragma once

#include "models/session/session.h"
#include "widgets/charts/chart.h"
#include "widgets/charts/figures/headlinesfigure.h"

#include <QFutureWatcher>

class QWidget;
namespace batchscope {

/// Saves the Overview, or every chart and board of the open context, from the window.
class ChartExport : public QObject
{
    Q_OBJECT

public:
    ChartExport(Session &session, ChartSource &source, QWidget *window);

    void saveOverview(const HeadlineTrends &trends);
    void saveAll();

signals:
    void finished(const batchscope::Result<QString> &outcome);

private:
    /// The charts of one export, and how far it has come.
    struct Progress {
        QString folder;
        Scope scope;
        std::vector<Chart> left;
        qint64 saved = 0;
        qint64 blank = 0;

        QString pathOf(const Chart &chart) const;
    };

    /// Saves every chart into the folder. If that would replace files, it asks the operator first.
    void saveAllInto(const QString &folder);
    void start(const Progress &progress);
    /// Loads the next chart, or finishes if none is left. Charts are saved one at a time, so that the window
    /// stays responsive.
    void step();
    void writeLoaded();
    void finish(const Result<QString> &outcome);

    Session &m_session;
    ChartSource &m_source;
    QWidget *m_window;
    Progress m_progress;
    QFutureWatcher<FigurePtr> m_loading;
};

} // namespace batchscope
