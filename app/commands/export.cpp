#include "app/commands/reading.h"
#include "app/console.h"
#include "models/support/files.h"
#include "models/support/limits.h"
#include "widgets/figures/imageexport.h"
#include "widgets/figures/rebalancefigure.h"
#include "widgets/figures/timefigure.h"

#include <QFontDatabase>
#include <QRegularExpression>

namespace batchscope {
namespace {

Result<QSize> parseSize(const QString &text)
{
    static const QRegularExpression pattern(uR"(\A(\d{1,9})[xX×](\d{1,9})\z)"_s);
    const QRegularExpressionMatch match = pattern.match(text);
    const QSize size(match.captured(1).toInt(), match.captured(2).toInt());
    if (std::min(size.width(), size.height()) < limits::smallestImageSide ||
        std::max(size.width(), size.height()) > limits::largestImageSide) {
        return fail(tr("--size takes WIDTHxHEIGHT, each from %1 to %2 pixels, not \"%3\".")
                        .arg(QString::number(limits::smallestImageSide),
                             QString::number(limits::largestImageSide), text));
    }
    return size;
}

ReadingPlan planFor(Figure &figure, Duration since, const Invocation &invocation)
{
    if (auto *rebalance = dynamic_cast<RebalanceFigure *>(&figure))
        return {.then = [rebalance](Monitor &monitor, const Analysis &analysis) {
            rebalance->setPreview(monitor.previewRebalance(analysis.settings.load).result());
        }};
    auto *overTime = dynamic_cast<TimeFigure *>(&figure);
    if (!overTime)
        return {};
    return {.history = HistoryUse::Read,
            .then = [overTime, since, &invocation](Monitor &monitor, const Analysis &) {
                const Timestamp now = systemNow();
                overTime->setData(
                    monitor.query(overTime->queryFor(invocation.namespaces), {now - since, now}).result());
            }};
}

ExitStatus run(const Invocation &invocation, const Workspace &workspace)
{
    const std::vector<std::unique_ptr<Figure>> figures = allFigures();
    QStringList names;
    for (const auto &figure : figures)
        names.append(figure->id());
    if (invocation.parser.isSet(u"list"_s))
        return printResult(names.join(u'\n').toUtf8() + '\n');

    const QString chart = invocation.arguments.value(0);
    const QString file = invocation.parser.value(u"file"_s);
    const Result<QSize> size = parseSize(invocation.parser.value(u"size"_s));
    const Result<const Theme *> theme = themeOf(invocation, Theme::light());
    if (!names.contains(chart)) {
        const QString problem =
            chart.isEmpty() ? tr("export needs a chart") : tr("There is no chart \"%1\"").arg(chart);
        return wrongUsage(tr("%1. Choose one of: %2.").arg(problem, names.join(u", ")));
    }
    const QString format = file.section(u'.', -1).toLower();
    if (!file.contains(u'.') || !exportFormats().contains(format))
        return wrongUsage(tr("export needs --file with a name that ends in .png, .svg or .csv."));
    if (!size || !theme)
        return wrongUsage((size ? theme.error() : size.error()).message);
    const std::optional<Duration> since = parseDuration(invocation.parser.value(u"since"_s));
    if (!since || *since < 1min || *since > mostHistory.retention)
        return wrongUsage(tr("--since takes a time such as 15m or 7d, not \"%1\".")
                              .arg(invocation.parser.value(u"since"_s)));
    if (QFontDatabase::families().isEmpty())
        return failure(
            tr("No font is installed, so the image would have no text. Install one, such as fonts-inter."));

    const Result<std::vector<KnownContext>> contexts = chooseContexts(invocation, workspace);
    if (!contexts)
        return failure(contexts.error().message);
    Figure &figure = *figures[size_t(names.indexOf(chart))];
    const AnalysisPtr analysis =
        readCluster(contexts->front(), invocation, workspace, planFor(figure, *since, invocation));
    warnOfTrouble(*analysis);
    if (exitStatusOf({analysis}, invocation) != ExitStatus::Done)
        return ExitStatus::Failed;

    const Result<void> saved = replaceFile(file, encodeFigure(figure, *analysis, **theme, format, *size));
    return saved ? ExitStatus::Done : failure(saved.error().message);
}

} // namespace

Command exportCommand()
{
    const QString defaultSize = u"%1x%2"_s.arg(defaultExportSize.width()).arg(defaultExportSize.height());
    return {.name = u"export"_s,
            .usage = tr("export CHART --file FILE [--size %1] [--theme light|dark]").arg(defaultSize),
            .summary = tr("Write a chart to a .png, .svg or .csv file. Needs no display."),
            .options = {{u"file"_s, tr("Where to write the image."), u"FILE"_s},
                        {u"size"_s, tr("In pixels; %1 by default.").arg(defaultSize), u"WxH"_s, defaultSize},
                        themeOption(),
                        {u"since"_s, tr("How far back a chart over time goes; 1h by default."), u"TIME"_s,
                         u"1h"_s},
                        {u"list"_s, tr("Name the charts.")}},
            .mostArguments = 1,
            .graphics = Graphics::Offscreen,
            .run = run};
}

} // namespace batchscope
