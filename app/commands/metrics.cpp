#include "app/commands/console.h"
#include "app/commands/reading.h"
#include "models/api/apiclient.h"
#include "models/api/directclient.h"
#include "models/metrics/exposition.h"
#include "models/support/files.h"
#include "models/support/limits.h"
#include "models/support/platform/posix.h"

#include <QJsonDocument>

#include <cmath>

namespace batchscope {
namespace {

Result<QByteArray> download(const QUrl &url, const Invocation &invocation)
{
    Result<QByteArray> page = fail(timedOut(invocation, url.host()));
    QEventLoop loop;
    ApiClient client(directContext(url), {}, systemNow);
    const std::unique_ptr<ApiCall> call =
        client.send(metricsRequest(url), {[&](const Result<ApiResponse> &response) {
                        page = response.map([](const ApiResponse &answer) { return answer.body; });
                        loop.quit();
                    }});
    runUntilDeadline(loop, invocation);
    return page;
}

QString textOf(double value)
{
    if (std::isfinite(value))
        return QString::number(value, std::abs(value) < 1e15 && value == std::trunc(value) ? 'f' : 'g',
                               QLocale::FloatingPointShortest);
    return std::isnan(value) ? u"NaN"_s : value > 0 ? u"+Inf"_s : u"-Inf"_s;
}

QByteArray asJson(const Exposition &page)
{
    QByteArrayList rows;
    for (const Sample &sample : page.samples()) {
        const Labels labels = sample.labels();
        QJsonObject object;
        for (const auto &[name, value] : labels.asKeyValueRange())
            object.insert(name, value);
        const QJsonObject row{
            {u"name"_s, unescapeText(sample.name)},
            {u"labels"_s, object},
            {u"value"_s, std::isfinite(sample.value) ? QJsonValue(sample.value) : textOf(sample.value)}};
        rows.append('\n' + toJsonText(QJsonDocument(row), QJsonDocument::Compact));
    }
    return '[' + rows.join(',') + "\n]\n";
}

QByteArray asTable(const Exposition &page)
{
    TextTable table{{{tr("NAME"), tr("VALUE"), tr("LABELS")}}, {1}};
    for (const Sample &sample : page.samples())
        table.rows.append({fromUtf8(sample.name), textOf(sample.value), fromUtf8(sample.labelText)});
    return table.render().toUtf8();
}

ExitStatus runMetrics(const Invocation &invocation, const Workspace & /*workspace*/)
{
    const Result<OutputFormat> format = outputFormatOf(invocation);
    const QString input = invocation.arguments.value(0);
    if (!format || input.isEmpty())
        return wrongUsage(format ? tr("metrics needs a file, a URL, or - for standard input.")
                                 : format.error().message);

    const bool isUrl = input.contains(u"://");
    const Result<QByteArray> bytes =
        isUrl ? parseDirectUrl(input).and_then([&](const QUrl &url) { return download(url, invocation); })
              : readFile(pathOrStandardInput(input), limits::metricsPageBytes);
    if (!bytes)
        return failure(bytes.error().message);
    const Result<Exposition> page = isUrl ? Exposition::parse(*bytes) : Exposition::parseFile(*bytes);
    if (!page)
        return failure(tr("%1: %2").arg(isUrl ? QUrl(input).host() : input, page.error().message));
    if (page->badLines() > 0)
        warn(page->describeBadLines());
    const ExitStatus printed = printResult(format == OutputFormat::Json ? asJson(*page) : asTable(*page));
    return invocation.strict && page->badLines() > 0 ? ExitStatus::Failed : printed;
}

} // namespace

Command metricsCommand()
{
    return {.name = u"metrics"_s,
            .usage = tr("metrics FILE|-|URL [-o table|json]"),
            .summary = tr("Parse one /metrics page, and print a row for each sample."),
            .options = {outputOption()},
            .mostArguments = 1,
            .warnsOfMistakes = false,
            .run = runMetrics};
}

} // namespace batchscope
