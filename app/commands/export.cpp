#include "app/commands/chartdata.h"
#include "app/commands/reading.h"
#include "app/console.h"
#include "models/support/files.h"
#include "models/support/limits.h"
#include "widgets/figures/imageexport.h"
#include "widgets/figures/rebalancefigure.h"
#include "widgets/figures/timefigure.h"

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
    if (const Result<Period> period = periodOf(invocation, u"1h"_s); !period)
        return wrongUsage(period.error().message);
    Figure &figure = *figures[size_t(names.indexOf(chart))];
    if (!figure.spansClusters() && (invocation.isFleet || invocation.contexts.size() > 1))
        return wrongUsage(tr("%1 is a chart of one context.").arg(chart));
    if (QFontDatabase::families().isEmpty())
        return failure(
            tr("No font is installed, so the image would have no text. Install one, such as fonts-inter."));

    const std::optional<std::vector<AnalysisPtr>> analyses = readForFigures({&figure}, invocation, workspace);
    if (!analyses)
        return ExitStatus::Failed;
    const Result<void> saved =
        replaceFile(file, encodeFigure(figure, *analyses->front(), **theme, format, *size));
    return saved ? ExitStatus::Done : failure(saved.error().message);
}

} // namespace

Command exportCommand()
{
    const QString defaultSize = u"%1x%2"_s.arg(defaultExportSize.width()).arg(defaultExportSize.height());
    return {.name = u"export"_s,
            .usage = tr("export CHART --file FILE [--size %1] [--theme light|dark]").arg(defaultSize),
            .summary = tr("Write a chart to a .png, .svg or .csv file. Needs no display."),
            .options = QList<QCommandLineOption>{{u"file"_s, tr("Where to write the image."), u"FILE"_s},
                                                 {u"size"_s, tr("In pixels; %1 by default.").arg(defaultSize),
                                                  u"WxH"_s, defaultSize},
                                                 themeOption(),

                                                 {u"list"_s, tr("Name the charts.")}} +
                       periodOptions() + fleetOptions(),
            .mostArguments = 1,
            .takesSeveralContexts = true,
            .graphics = Graphics::Offscreen,
            .run = run};
}

} // namespace batchscope
