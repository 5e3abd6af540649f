#include "app/commands/chartdata.h"
#include "app/commands/chartfiles.h"
#include "app/commands/console.h"
#include "app/commands/digest.h"
#include "app/commands/historyreading.h"
#include "app/commands/reading.h"
#include "models/history/pastadoption.h"
#include "models/support/limits.h"
#include "widgets/charts/figures/imageexport.h"

#include <QCommandLineOption>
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

Result<ChartOutput> outputOf(const Invocation &invocation, bool isFolder)
{
    const QString file = invocation.parser.value(u"file"_s);
    const QString format = isFolder              ? invocation.parser.value(u"format"_s)
                           : file.contains(u'.') ? file.section(u'.', -1).toLower()
                                                 : QString();
    if (isFolder && (invocation.parser.value(u"folder"_s).isEmpty() || !exportFormats().contains(format)))
        return fail(tr("Several charts need --folder, and a --format of png, svg or csv."));
    if (!exportFormats().contains(format))
        return fail(tr("export needs --file with a name that ends in .png, .svg or .csv."));
    const Result<QSize> size = parseSize(invocation.parser.value(u"size"_s));
    const Result<const Theme *> theme = themeOf(invocation, Theme::light());
    if (!size || !theme)
        return fail(size ? theme.error() : size.error());
    return periodOf(invocation, usualActivitySpan).map([&](const Period &) {
        return ChartOutput{format, *size, *theme};
    });
}

/// Returns the charts that span clusters if `spanning` is set, and otherwise the charts of one cluster.
std::vector<Chart> chooseCharts(bool spanning, bool withFleet)
{
    std::vector<Chart> charts = allCharts();
    std::erase_if(charts, [=](const Chart &chart) {
        return chart.spansClusters() != spanning || (chart.subject == Chart::Subject::Fleet && !withFleet);
    });
    return charts;
}

/// Plans `export all`. With several contexts, each context gets a subfolder for its own charts.
std::vector<ChartBatch> batchesOf(const std::vector<KnownContext> &contexts, const QString &folder,
                                  const ChartOutput &output, const Workspace &workspace)
{
    const bool isFleet = contexts.size() > 1;
    std::vector<ChartBatch> batches{{chooseCharts(true, isFleet), contexts, folder}};
    for (const KnownContext &context : contexts) {
        // Percent-encode the folder's name, because a context may be named ".." or contain a slash.
        const QString own = QString::fromLatin1(QUrl::toPercentEncoding(context.name, {}, "."));
        batches.push_back({chooseCharts(false, isFleet), {context}, isFleet ? folder + u'/' + own : folder});
        std::ranges::move(chartsOfBoards(workspace.boardsOf(context.name), output.isPicture()),
                          std::back_inserter(batches.back().charts));
    }
    return batches;
}

Result<Board> boardOf(const QString &name, const KnownContext &context, const Workspace &workspace)
{
    const QList<Board> boards = workspace.boardsOf(context.name);
    const Board *board = findBoard(boards, name);
    if (board)
        return board->pins.isEmpty() ? fail(tr("The board \"%1\" has no charts.").arg(name))
                                     : Result<Board>(*board);
    QStringList names;
    for (const Board &one : boards)
        names.append(one.name);
    return fail(tr("%1 has no board \"%2\". %3")
                    .arg(context.name, name,
                         names.isEmpty() ? tr("Make one on the window's Boards page.")
                                         : tr("Choose one of: %1.").arg(names.join(u", "))));
}

ExitStatus writeOne(const Chart &chart, const std::vector<KnownContext> &contexts, const ChartOutput &output,
                    const Invocation &invocation, const Workspace &workspace)
{
    const FigurePtr figure = loadFigures({chart}, contexts, invocation, workspace).front();
    if (!figure)
        return ExitStatus::Failed;
    const Result<void> saved = output.write(*figure, invocation.parser.value(u"file"_s));
    return saved ? ExitStatus::Done : failure(saved.error().message);
}

ExitStatus writeBoard(const QString &name, const KnownContext &context, const ChartOutput &output,
                      const Invocation &invocation, const Workspace &workspace)
{
    const Result<Board> board = boardOf(name, context, workspace);
    if (!board)
        return failure(board.error().message);
    if (!invocation.parser.isSet(u"folder"_s) && chartOfBoard(*board).showsPresent &&
        endsInThePast(invocation))
        return wrongUsage(
            tr("This board has the rebalancing preview, so it does not take --until with --file. "
               "With --folder, its other charts are written."));
    if (!invocation.parser.isSet(u"folder"_s))
        return writeOne(chartOfBoard(*board), {context}, output, invocation, workspace);
    return writeFolders({{chartsOfPins(*board), {context}, invocation.parser.value(u"folder"_s)}}, output,
                        invocation, workspace);
}

/// Checks that the options suit what is exported. `chart` is null for `export all`, and for a board.
Result<void> checkChoice(const Chart *chart, bool isBoard, const ChartOutput &output,
                         const Invocation &invocation)
{
    if ((isBoard || (chart && !chart->spansClusters())) &&
        (invocation.isFleet || invocation.contexts.size() > 1))
        return fail(tr("%1 is a chart of one context.").arg(invocation.arguments.value(0)));
    if (isBoard && invocation.parser.isSet(u"file"_s) &&
        (invocation.parser.isSet(u"folder"_s) || !output.isPicture()))
        return fail(
            tr("A board takes either --file with a .png or .svg, or --folder for a file of each chart."));
    if (chart && chart->showsPresent && endsInThePast(invocation))
        return fail(
            tr("%1 needs the pods as they are now, which history does not have, so it does not take --until.")
                .arg(chart->id));
    if (chart && chart->id == u"adoption")
        return periodOf(invocation, usualAdoptionSpan).and_then(checkAdoptionPeriod).map([](const Period &) {
        });
    return {};
}

ExitStatus runExport(const Invocation &invocation, const Workspace &workspace)
{
    const std::vector<Chart> charts = allCharts();
    QStringList names;
    for (const Chart &chart : charts)
        names.append(chart.id);
    if (invocation.parser.isSet(u"list"_s))
        return printResult(names.join(u'\n').toUtf8() + '\n');

    const QString name = invocation.arguments.value(0);
    const Chart *chart = names.contains(name) ? &charts[size_t(names.indexOf(name))] : nullptr;
    constexpr auto boardPrefix = "board:"_L1;
    const bool isBoard = name.startsWith(boardPrefix);
    if (!chart && !isBoard && name != u"all" && name != u"digest") {
        const QString problem =
            name.isEmpty() ? tr("export needs a chart") : tr("There is no chart \"%1\"").arg(name);
        return wrongUsage(
            tr("%1. Choose all, digest, board:NAME, or one of: %2.").arg(problem, names.join(u", ")));
    }
    const auto refuseWithoutFont = [] {
        return failure(
            tr("No font is installed, so the image would have no text. Install one, such as fonts-inter."));
    };
    const bool hasFont = !QFontDatabase::families().isEmpty();
    if (name == u"digest")
        return hasFont ? exportDigest(invocation, workspace) : refuseWithoutFont();
    const Result<ChartOutput> output =
        outputOf(invocation, isBoard ? invocation.parser.isSet(u"folder"_s) : !chart);
    if (const Result<void> valid = output.and_then(
            [&](const ChartOutput &one) { return checkChoice(chart, isBoard, one, invocation); });
        !valid)
        return wrongUsage(valid.error().message);
    if (!hasFont && output->isPicture())
        return refuseWithoutFont();

    const Result<std::vector<KnownContext>> contexts = chooseContexts(invocation, workspace);
    if (!contexts)
        return failure(contexts.error().message);
    if (isBoard)
        return writeBoard(name.sliced(boardPrefix.size()), contexts->front(), *output, invocation, workspace);
    if (chart)
        return writeOne(*chart, *contexts, *output, invocation, workspace);
    return writeFolders(batchesOf(*contexts, invocation.parser.value(u"folder"_s), *output, workspace),
                        *output, invocation, workspace);
}

} // namespace

Command exportCommand()
{
    const QString defaultSize = u"%1x%2"_s.arg(defaultExportSize.width()).arg(defaultExportSize.height());
    return {
        .name = u"export"_s,
        .usage = tr("export CHART --file FILE [--size %1] [--theme light|dark]\n       batchscope export "
                    "all --folder FOLDER [--format png|svg|csv]\n       batchscope export board:NAME "
                    "--file FILE | --folder FOLDER\n       batchscope export digest [--since 7d] --file "
                    "FILE.html|FILE.pdf")
                     .arg(defaultSize),
        .summary = tr(
            "Write a chart to a .png, .svg or .csv file, all into a folder, or a digest. Needs no display."),
        .options =
            QList<QCommandLineOption>{
                {u"file"_s, tr("The file to write. Its ending chooses the format."), u"FILE"_s},
                {u"folder"_s, tr("Where to write all charts, or each chart of a board."), u"FOLDER"_s},
                {u"format"_s, tr("Of the files in a folder; png by default."), u"FORMAT"_s, u"png"_s},
                {u"size"_s, tr("In pixels; %1 by default.").arg(defaultSize), u"WxH"_s, defaultSize},
                themeOption(),
                teamLabelOption(),

                {u"list"_s, tr("Name the charts.")}} +
            periodOptions() + fleetOptions(),
        .mostArguments = 1,
        .takesSeveralContexts = true,
        .graphics = Graphics::Offscreen,
        .run = runExport};
}

} // namespace batchscope
