#pragma once

#include "app/windowcharts.h"
#include "models/analysis/freshness.h"
#include "models/session/unseenrecording.h"

#include <QDeadlineTimer>
#include <QFutureWatcher>
#include <QTimer>
#include <QWidget>

namespace batchscope {

struct WallPacing {
    Duration perPage = 20s;
    Duration redrawEvery = 5s;
    Duration reconnectEvery = 1min;
};

/// Shows a session's pages in turn, in large type, for a display that nobody attends. The session must
/// outlive it.
class WallWindow : public QWidget
{
    Q_OBJECT

public:
    /// `context` names the context that the window keeps trying to open. If it is empty, `Session::open`
    /// chooses.
    WallWindow(Session &session, QString context, const Theme &theme, WallPacing pacing = {});

    /// The warning that is shown across the screen while the data is not live. Empty while the data is live.
    QString alarm() const;
    /// Null while there is nothing to show.
    const FigurePtr &figure() const { return m_figure; }

protected:
    void paintEvent(QPaintEvent *event) override;
    void keyPressEvent(QKeyEvent *event) override;

private:
    std::vector<Chart> pages() const;
    void turnPage(int by);
    void load();
    void takeLoaded();
    void tick();
    Freshness freshness() const;
    void drawHeader(Canvas &canvas, const QRectF &line) const;
    void drawAlarm(Canvas &canvas, const QRectF &screen) const;

    Session &m_session;
    QString m_context;
    const Theme &m_theme;
    WallPacing m_pacing;
    Viewpoint m_viewpoint;
    UnseenRecording m_unseen;
    FleetSession m_fleet;
    Timeline m_timeline;
    WindowCharts m_charts;

    size_t m_page = 0;
    size_t m_pageCount = 0;
    FigurePtr m_figure;
    QFutureWatcher<FigurePtr> m_loading;
    QTimer m_turns;
    QTimer m_ticks;
    QDeadlineTimer m_nextReconnect;
    /// The last analysis that was read. It stays on the screen, marked as stale, while a new connection is
    /// tried.
    AnalysisPtr m_lastKnown;
    LinkStatus m_lastLink;
};

} // namespace batchscope
