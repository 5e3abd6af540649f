#include "app/commands/chartdata.h"
#include "app/commands/console.h"
#include "app/commands/reading.h"
#include "models/support/files.h"
#include "models/support/format.h"
#include "models/support/limits.h"
#include "widgets/charts/figures/imageexport.h"

#include <QCommandLineOption>
#include <QDir>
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

/// The options, checked.
struct Output {
    QString format;
    QSize size;
    const Theme *theme = nullptr;

    Result<void> write(const Figure &figure, const QString &file) const
    {
        const Encode encode = captureFigure(figure, *theme, format, size);
        return replaceFile(file, encode());
    }
};

Result<Output> outputOf(const Invocation &invocation, bool isFolder)
{
    const QString file = invocation.parser.value(u"file"_s);
    const QString format = isFolder              ? invocation.parser.value(u"format"_s)
                           : file.contains(u'.') ? file.section(u'.', -1).toLower()
                                                 : QString();
    if (isFolder && (invocation.parser.value(u"folder"_s).isEmpty() || !exportFormats().contains(format)))
        return fail(tr("export all needs --folder, and a --format of png, svg or csv."));
    if (!exportFormats().contains(format))
        return fail(tr("export needs --file with a name that ends in .png, .svg or .csv."));
    const Result<QSize> size = parseSize(invocation.parser.value(u"size"_s));
    const Result<const Theme *> theme = themeOf(invocation, Theme::light());
    if (!size || !theme)
        return fail(size ? theme.error() : size.error());
    return periodOf(invocation, u"1h"_s).map([&](const Period &) { return Output{format, *size, *theme}; });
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

/// Charts that are read together, and the folder that they go into.
struct Batch {
    std::vector<Chart> charts;
    std::vector<KnownContext> contexts;
    QString folder;

    QString pathOf(const Chart &chart, const Output &output) const
    {
        return folder + u'/' + chart.id + u'.' + output.format;
    }
};

/// With several contexts, each has a folder of its own for the charts of one cluster.
std::vector<Batch> batchesOf(const std::vector<KnownContext> &contexts, const QString &folder)
{
    const bool isFleet = contexts.size() > 1;
    std::vector<Batch> batches{{chooseCharts(true, isFleet), contexts, folder}};
    for (const KnownContext &context : contexts) {
        // A context may be named "..", or hold a slash.
        const QString own = QString::fromLatin1(QUrl::toPercentEncoding(context.name, {}, "."));
        batches.push_back({chooseCharts(false, isFleet), {context}, isFleet ? folder + u'/' + own : folder});
    }
    return batches;
}

/// Beside new charts, one from an earlier run would pass for new. Returns whether none is left.
bool removeEarlierCharts(const QStringList &paths)
{
    qsizetype removed = 0;
    bool isClean = true;
    for (const QString &path : paths) {
        if (!QFileInfo(path).isFile())
            continue;
        if (QFile file(path); file.remove()) {
            ++removed;
        } else {
            warn(tr("%1 is from an earlier run, and cannot be removed: %2.").arg(path, file.errorString()));
            isClean = false;
        }
    }
    if (removed > 0)
        warn(tr("Removed %1 of an earlier run that could not be drawn again.")
                 .arg(countOf(removed, "chart", "charts")));
    return isClean;
}

ExitStatus writeAll(const std::vector<Batch> &batches, const Output &output, const Invocation &invocation,
                    const Workspace &workspace)
{
    QStringList unwritten;
    for (const Batch &batch : batches) {
        for (const Chart &chart : batch.charts)
            unwritten.append(batch.pathOf(chart, output));
    }
    const qsizetype wanted = unwritten.size();

    bool hasFailed = false;
    for (const Batch &batch : batches) {
        const std::vector<FigurePtr> figures =
            loadFigures(batch.charts, batch.contexts, invocation, workspace);
        for (size_t i = 0; i < figures.size(); ++i) {
            if (!figures[i])
                continue;
            const QString path = batch.pathOf(batch.charts[i], output);
            const Result<void> saved = QDir().mkpath(batch.folder)
                                           ? output.write(*figures[i], path)
                                           : fail(tr("Cannot make the folder %1.").arg(batch.folder));
            if (saved) {
                unwritten.removeOne(path);
            } else if (!hasFailed) {
                // One cause, such as a full disk, mostly fails them all.
                hasFailed = true;
                warn(saved.error().message);
            }
        }
    }
    const bool wroteAny = unwritten.size() < wanted;
    if (!wroteAny || !removeEarlierCharts(unwritten))
        return ExitStatus::Failed;
    return hasFailed || (invocation.strict && !unwritten.isEmpty()) ? ExitStatus::Failed : ExitStatus::Done;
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
    if (!chart && name != u"all") {
        const QString problem =
            name.isEmpty() ? tr("export needs a chart") : tr("There is no chart \"%1\"").arg(name);
        return wrongUsage(tr("%1. Choose all, or one of: %2.").arg(problem, names.join(u", ")));
    }
    const Result<Output> output = outputOf(invocation, !chart);
    if (!output)
        return wrongUsage(output.error().message);
    if (chart && !chart->spansClusters() && (invocation.isFleet || invocation.contexts.size() > 1))
        return wrongUsage(tr("%1 is a chart of one context.").arg(name));
    if (QFontDatabase::families().isEmpty())
        return failure(
            tr("No font is installed, so the image would have no text. Install one, such as fonts-inter."));

    const Result<std::vector<KnownContext>> contexts = chooseContexts(invocation, workspace);
    if (!contexts)
        return failure(contexts.error().message);
    if (!chart)
        return writeAll(batchesOf(*contexts, invocation.parser.value(u"folder"_s)), *output, invocation,
                        workspace);
    const FigurePtr figure = loadFigures({*chart}, *contexts, invocation, workspace).front();
    if (!figure)
        return ExitStatus::Failed;
    const Result<void> saved = output->write(*figure, invocation.parser.value(u"file"_s));
    return saved ? ExitStatus::Done : failure(saved.error().message);
}

} // namespace

Command exportCommand()
{
    const QString defaultSize = u"%1x%2"_s.arg(defaultExportSize.width()).arg(defaultExportSize.height());
    return {.name = u"export"_s,
            .usage = tr("export CHART --file FILE [--size %1] [--theme light|dark]\n       batchscope export "
                        "all --folder FOLDER [--format png|svg|csv]")
                         .arg(defaultSize),
            .summary =
                tr("Write a chart to a .png, .svg or .csv file, or all into a folder. Needs no display."),
            .options =
                QList<QCommandLineOption>{
                    {u"file"_s, tr("Where to write the image."), u"FILE"_s},
                    {u"folder"_s, tr("Where to write all charts."), u"FOLDER"_s},
                    {u"format"_s, tr("Of all charts; png by default."), u"FORMAT"_s, u"png"_s},
                    {u"size"_s, tr("In pixels; %1 by default.").arg(defaultSize), u"WxH"_s, defaultSize},
                    themeOption(),

                    {u"list"_s, tr("Name the charts.")}} +
                periodOptions() + fleetOptions(),
            .mostArguments = 1,
            .takesSeveralContexts = true,
            .graphics = Graphics::Offscreen,
            .run = runExport};
}

} // namespace batchscope
