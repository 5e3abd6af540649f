#include "app/wallwindow.h"

#include "models/support/background.h"
#include "models/support/format.h"
#include "widgets/charts/figures/jobsfigure.h"
#include "widgets/charts/figures/nodeloadfigure.h"
#include "widgets/charts/figures/queuesfigure.h"
#include "widgets/charts/figures/wallfigure.h"

#include <QKeyEvent>
#include <QPainter>

namespace batchscope {

namespace {

/// The screen is laid out at this size, whatever its pixels. Ordinary text is then a 30th of its height.
constexpr QSizeF wallPage(704, 396);
constexpr double alarmHeight = 84;

template <typename Kind>
Chart wallChart(Kind figure)
{
    return {.load = [shared = FigurePtr(std::make_shared<const Kind>(std::move(figure)))](ChartSource &) {
        return readyFuture(shared);
    }};
}

Chart wallOverview(const AnalysisPtr &analysis, bool canAskHistory)
{
    if (!canAskHistory)
        return wallChart(WallFigure(*analysis, nullptr));
    return {.load = [analysis](ChartSource &source) {
        return source.series(Headline{Headline::Of::FailedJobs}.trendQuery(analysis->settings.namespaces))
            .then([analysis](const SeriesSet &failures) {
                return FigurePtr(std::make_shared<const WallFigure>(*analysis, &failures));
            });
    }};
}

} // namespace

WallWindow::WallWindow(Session &session, QString context, const Theme &theme, WallPacing pacing)
    : m_session(session),
      m_context(std::move(context)),
      m_theme(theme),
      m_pacing(pacing),
      m_viewpoint(session),
      m_unseen(session),
      m_fleet(session, m_unseen),
      m_timeline(std::bind_front(&Session::query, &session), std::bind_front(&Session::now, &session),
                 session.options().pacing.recordEvery),
      m_charts(session, m_viewpoint, m_fleet, m_timeline),
      m_nextReconnect(pacing.reconnectEvery)
{
    setWindowTitle(u"Batchscope"_s);
    setCursor(Qt::BlankCursor);
    resize(1280, 720);
    m_timeline.setLength(recentTime);

    connect(&session, &Session::analysisChanged, this, [this] {
        const AnalysisPtr &analysis = m_session.analysis();
        // A new connection's first analyses have no rows yet, and must not pass for an empty cluster.
        if (!analysis || analysis->failure() ||
            (m_lastKnown && m_lastKnown->isSettled() && !analysis->isSettled()))
            return;
        const bool isFirst = !std::exchange(m_lastKnown, analysis);
        m_lastLink = analysis->link;
        if (isFirst)
            load();
    });
    connect(&m_loading, &QFutureWatcherBase::finished, this, &WallWindow::takeLoaded);
    m_turns.callOnTimeout(this, [this] { turnPage(1); });
    m_turns.start(pacing.perPage);
    m_ticks.callOnTimeout(this, &WallWindow::tick);
    m_ticks.start(pacing.redrawEvery);
}

std::vector<Chart> WallWindow::pages() const
{
    if (!m_lastKnown)
        return {};
    const Analysis &analysis = *m_lastKnown;
    std::vector<Chart> charts{wallOverview(m_lastKnown, m_session.analysis() == m_lastKnown)};
    if (!analysis.queues.rows.empty())
        charts.push_back(wallChart(QueuesFigure(analysis.provenance(), analysis.queues)));
    if (!analysis.nodes.rows.empty())
        charts.push_back(
            wallChart(NodeLoadFigure(analysis.nodeSurvey(), {usualMeasureFor(analysis.nodeTotals)})));
    if (!analysis.jobs.rows.empty())
        charts.push_back(wallChart(JobsFigure(analysis.jobSums(), {JobsView::Grouping::Team})));
    for (const Board &board :
         m_session.analysis() ? m_session.workspace().boardsOf(m_session.label().name) : QList<Board>())
        std::ranges::move(chartsOfPins(board), std::back_inserter(charts));
    return charts;
}

void WallWindow::turnPage(int by)
{
    // Count the pages anew, since more of the cluster may have loaded.
    m_page += pages().size() + size_t(by);
    m_turns.start();
    load();
}

void WallWindow::load()
{
    const std::vector<Chart> charts = pages();
    m_pageCount = charts.size();
    if (charts.empty())
        return;
    m_page %= charts.size();
    m_loading.setFuture(charts[m_page].load(m_charts));
}

void WallWindow::takeLoaded()
{
    if (!m_loading.isCanceled())
        m_figure = m_loading.result();
    update();
}

void WallWindow::tick()
{
    if (!m_session.needsReopening()) {
        m_nextReconnect.setRemainingTime(m_pacing.reconnectEvery);
    } else if (m_nextReconnect.hasExpired()) {
        m_nextReconnect.setRemainingTime(m_pacing.reconnectEvery);
        m_session.open(m_session.label().name.isEmpty() ? m_context : m_session.label().name);
    }
    if (m_lastKnown && m_session.analysis() == m_lastKnown)
        m_lastLink = m_session.link();
    // Reload the page, unless its figure covers a period. Such figures read history, so they are loaded only
    // once for each turn.
    if (m_loading.isFinished() && !(m_figure && m_figure->period()))
        load();
    update();
}

Freshness WallWindow::freshness() const
{
    if (m_lastKnown)
        return freshnessOf(m_session.analysis() == m_lastKnown ? m_session.link() : m_lastLink,
                           m_lastKnown->sources, m_session.now());
    return freshnessOf(m_session.link(), {}, m_session.now());
}

QString WallWindow::alarm() const
{
    const LinkStatus &link = m_session.link();
    if (!m_lastKnown) {
        const std::optional<QString> failure =
            m_session.analysis() ? m_session.analysis()->failure() : std::nullopt;
        return link.isDown() || failure ? tr("Not connected") : tr("Connecting…");
    }
    const Freshness::Level level = freshness().level;
    if (level != Freshness::Level::Stale && level != Freshness::Level::Down)
        return {};
    const Timestamp last =
        (m_session.analysis() == m_lastKnown ? link : m_lastLink).lastContact.value_or(m_lastKnown->at);
    return tr("Not live: this is %1 old").arg(formatAge(m_session.now() - last));
}

void WallWindow::paintEvent(QPaintEvent * /*event*/)
{
    QPainter painter(this);
    painter.fillRect(rect(), m_theme.card);
    const double scale = std::min(width() / wallPage.width(), height() / wallPage.height());
    painter.scale(scale, scale);
    Canvas canvas(painter, m_theme);
    canvas.fillFrame();

    const QRectF screen({}, QSizeF(size()) / scale);
    const QRectF page = screen.adjusted(20, 10, -20, alarm().isEmpty() ? -20 : -8 - alarmHeight);
    drawHeader(canvas, {page.topLeft(), QSizeF(page.width(), 34)});
    if (m_figure) {
        const QString subtitle = m_figure->subtitle();
        canvas.text({page.left(), page.top() + 32, page.width(), 18}, subtitle, {m_theme.muted});
        m_figure->draw(canvas, page.adjusted(0, subtitle.isEmpty() ? 42 : 58, 0, 0));
    }
    for (size_t i = 0; i < m_pageCount; ++i)
        canvas.box(
            {screen.center().x() + 12 * (double(i) - double(m_pageCount) / 2), screen.bottom() - 12, 5, 5},
            i == m_page ? m_theme.text : m_theme.border, 2.5);
    if (!alarm().isEmpty())
        drawAlarm(canvas, screen.adjusted(0, 46, 0, 0));
}

void WallWindow::drawHeader(Canvas &canvas, const QRectF &line) const
{
    const ContextLabel &label = m_session.label();
    QStringList parts{label.isDemo ? tr("Demo") : QString(), plainLine(label.shortName(), 40),
                      shortList(m_session.namespaceFilter()), m_figure ? m_figure->title() : QString()};
    parts.removeAll(QString());

    const Freshness fresh = freshness();
    const bool isLive = fresh.level == Freshness::Level::Live && m_lastKnown;
    const QString state =
        tr("%1  ·  %2").arg(isLive ? tr("Live") : fresh.text, toDateTime(systemNow()).toString(u"HH:mm"));
    const TextStyle style{isLive ? m_theme.muted : m_theme.warning, Qt::AlignRight, 17, QFont::Medium};
    const double stateWidth = canvas.widthOf(state, style);
    canvas.text(line, state, style);
    canvas.box({line.right() - stateWidth - 18, line.center().y() - 5, 10, 10},
               isLive ? m_theme.good : m_theme.warning, 5);
    canvas.text(line.adjusted(0, 0, -stateWidth - 34, 0), parts.join(u" · "_s),
                {m_theme.text, Qt::AlignLeft, 22, QFont::DemiBold});
}

void WallWindow::drawAlarm(Canvas &canvas, const QRectF &screen) const
{
    QColor veil = m_theme.card;
    veil.setAlphaF(0.62F);
    canvas.box(screen, veil, 0);

    const LinkStatus &link = m_session.link();
    const std::optional<QString> failure =
        m_session.analysis() ? m_session.analysis()->failure() : std::nullopt;
    const QColor fill = m_lastKnown || link.isDown() || failure ? m_theme.fault : m_theme.window;
    const QRectF band(screen.left(),
                      m_figure ? screen.bottom() - alarmHeight : screen.center().y() - alarmHeight,
                      screen.width(), alarmHeight);
    canvas.box(band, fill, 0);
    canvas.text(band.adjusted(20, 4, -20, -28), alarm(),
                {readableOn(fill), Qt::AlignHCenter, 40, QFont::DemiBold});
    canvas.text(band.adjusted(20, 54, -20, -6), plainLine(failure.value_or(link.message)),
                {readableOn(fill), Qt::AlignHCenter, 14});
}

void WallWindow::keyPressEvent(QKeyEvent *event)
{
    if (event->key() == Qt::Key_Escape || event->keyCombination() == (Qt::CTRL | Qt::Key_Q))
        close();
    else if (event->key() == Qt::Key_Right || event->key() == Qt::Key_Left)
        turnPage(event->key() == Qt::Key_Right ? 1 : -1);
}

} // namespace batchscope
