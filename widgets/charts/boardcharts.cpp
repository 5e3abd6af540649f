#include "models/support/background.h"
#include "widgets/charts/chart.h"
#include "widgets/charts/figures/boardfigure.h"
#include "widgets/charts/figures/timecharts.h"

namespace batchscope {

namespace {

std::optional<Chart> builtInChartOf(const Pin &pin)
{
    static const std::vector<Chart> all = allCharts();
    const auto found = std::ranges::find(all, pin.chart, &Chart::id);
    return found == all.end() || found->subject == Chart::Subject::Fleet ? std::nullopt
                                                                         : std::optional(*found);
}

QString titleOf(const Pin &pin, const Chart &chart)
{
    return pin.title.isEmpty() ? chart.title : pin.title;
}

} // namespace

bool canBePinned(const Pin &pin)
{
    return pin.chart.isEmpty() ? !pin.query.metric.isEmpty() || !pin.query.expression.isEmpty()
                               : builtInChartOf(pin).has_value();
}

Chart chartOfPin(const Pin &pin)
{
    const std::optional<TimeChart> overTime = timeChartOf(pin);
    const std::optional<Chart> found = !canBePinned(pin) ? std::nullopt
                                       : overTime        ? chartOverTime(*overTime)
                                                         : builtInChartOf(pin);
    Chart chart = found.value_or(Chart{.id = u"missing"_s, .title = pin.chart});
    chart.title = titleOf(pin, chart);
    // A board shows one context, even for a chart that could span several clusters.
    if (chart.subject == Chart::Subject::Period)
        chart.subject = Chart::Subject::ClusterOverTime;
    chart.load = [found, pin, title = chart.title](ChartSource &source) {
        const std::optional<Scope> known = source.scope();
        if (!known)
            return QFuture<FigurePtr>();
        const Scope &scope = *known;
        if (!found)
            return readyFuture(
                missingFigure(scope, title,
                              pin.chart.isEmpty()
                                  ? tr("It names no chart, metric or query.")
                                  : tr("\"%1\" is no chart of one context.").arg(plainLine(pin.chart, 60))));
        return found->load(source)
            .then([pin](const FigurePtr &figure) { return retitled(figure, pin.title); })
            .onCanceled(
                [scope, title] { return missingFigure(scope, title, tr("Its data could not be read.")); });
    };
    return chart;
}

Chart chartOfBoard(const Board &board)
{
    const QString id = u"board-"_s + asFileName(board.name);
    const auto load = [id, board](ChartSource &source) {
        const std::optional<Scope> known = source.scope();
        if (!known)
            return QFuture<FigurePtr>();
        QList<QFuture<FigurePtr>> loading;
        for (const Pin &pin : board.pins)
            loading.append(chartOfPin(pin).load(source));
        return QtFuture::whenAll(loading.begin(), loading.end())
            .then([id, board, scope = *known](const QList<QFuture<FigurePtr>> &figures) {
                std::vector<BoardFigure::Panel> panels;
                panels.reserve(size_t(figures.size()));
                for (qsizetype i = 0; i < figures.size(); ++i)
                    panels.push_back({figures[i].result(), board.pins[i].isWide});
                return FigurePtr(std::make_shared<BoardFigure>(scope, id, board.name, std::move(panels)));
            });
    };
    return {id,
            Chart::Subject::ClusterOverTime,
            load,
            board.name,
            std::ranges::any_of(board.pins, [](const Pin &pin) { return chartOfPin(pin).showsPresent; }),
            std::ranges::any_of(board.pins, [](const Pin &pin) { return chartOfPin(pin).showsForecasts; })};
}

std::vector<Chart> chartsOfPins(const Board &board)
{
    std::vector<Chart> charts;
    for (const Pin &pin : board.pins) {
        Chart &chart = charts.emplace_back(chartOfPin(pin));
        chart.id = u"%1-%2"_s.arg(charts.size(), 2, 10, QChar(u'0')).arg(asFileName(chart.title));
    }
    return charts;
}

std::vector<Chart> chartsOfBoards(const QList<Board> &boards, bool withWholeBoards)
{
    std::vector<Chart> charts;
    QStringList taken;
    for (const Board &board : boards) {
        Chart whole = chartOfBoard(board);
        while (taken.contains(whole.id, Qt::CaseInsensitive))
            whole.id += u'_';
        taken.append(whole.id);
        if (withWholeBoards)
            charts.push_back(whole);
        for (Chart &chart : chartsOfPins(board)) {
            chart.id.prepend(whole.id + u'-');
            charts.push_back(std::move(chart));
        }
    }
    return charts;
}

} // namespace batchscope
