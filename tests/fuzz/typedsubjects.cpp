#include "models/analysis/jobname.h"
#include "models/cluster/deviceselection.h"
#include "models/cluster/podwait.h"
#include "models/metrics/matchers.h"
#include "models/metrics/storeaddress.h"
#include "models/metrics/targets.h"
#include "models/simulation/whatifchange.h"
#include "models/support/period.h"
#include "models/support/prices.h"
#include "tests/fixtures/testing.h"
#include "tests/fuzz/subjects.h"

namespace batchscope::test {

namespace {

QByteArrayList quantitySamples()
{
    return {"12.5e3"};
}

/// A quantity negates with its sign, and its two roundings agree.
bool quantityHolds(const QByteArray &bytes)
{
    const std::optional<Quantity> value = Quantity::parse(viewOf(bytes));
    if (!value || bytes.front() < '.' || bytes.size() > 200)
        return true;
    const std::optional<Quantity> negated = Quantity::parse(viewOf('-' + bytes));
    const bool saturated = value->millis() > std::numeric_limits<qint64>::max() - 1000;
    return negated && *negated + *value == Quantity() &&
           (saturated || value->units() == (value->millis() + 999) / 1000);
}

QByteArrayList lineSamples()
{
    return {"jobs.batch/vision/llm",
            "kueue/vision:h100:nvidia.com/gpu=16",
            "4:gpu-7",
            "7d",
            "1h30m",
            "03:00",
            "2026-12-01 09:00",
            "2026-12-01T09:00:00+01:00",
            "H100=4.1, *=2",
            "monitoring/https:prometheus:9090/select?a=b",
            "https://a.test:9090/prefix/api/v1/query?dedup=true",
            "app=gateway,tier!=test https:8443/stats",
            R"({cluster="prod", env!~'te.t'})",
            R"(sum by (a) (rate(b{c="d}"}[5m] offset 1h)) / on (a) group_left e # f)",
            "device.driver == 'gpu.nvidia.com' && device.attributes['gpu.nvidia.com'].type == \"mig\"",
            "0/12 nodes are available: 3 Insufficient cpu, 9 node(s) had untolerated taint {a: b}."};
}

/// Narrowing a query adds matchers, drops comments, and changes nothing else.
bool isOnlyNarrowed(const QString &query)
{
    const auto essenceOf = [](QString text) {
        return text.remove(u'~').removeIf(
            [](QChar one) { return one.isSpace() || u"{},"_s.contains(one) || one == u'\u180e'; });
    };
    return essenceOf(narrowedBy(query, u"~"_s)) == essenceOf(query) || query.contains(u'#');
}

bool timesHold(const QString &text)
{
    const Timestamp now(1'800'000'000s);
    const auto isInOrder = [&](const Result<Period> &period) {
        return !period ||
               (period->before.from < period->before.to && period->before.to == period->range.from &&
                period->range.from < period->range.to && period->range.to <= now);
    };
    return isInOrder(parsePeriod(text, {}, now)) && isInOrder(parsePeriod("7d", text, now)) &&
           parsePastTime("--at", text, now).value_or(now) <= now;
}

/// What a line of text is read as, in an option, a dialog or an object, is possible and can be written again.
bool lineHolds(const QByteArray &bytes)
{
    const QString text = QString::fromUtf8(bytes);
    DeviceSelection().narrowBy(text);
    SchedulerComplaint::read(text);
    const Result<SetQuota> quota = SetQuota::parse(text);
    const Result<AddNodes> nodes = AddNodes::parse(text);
    const Result<QString> matchers = parseMatchers(text);
    const Result<QMap<QString, double>> prices = Prices::parse(text);
    const QStringList reasons{errorOf(JobName::parse(text)), errorOf(StoreAddress::parse(text)),
                              errorOf(parseTargetRule(text))};
    return !reasons.contains(QString()) && timesHold(text) &&
           (!quota || SetQuota::parse(asArguments({*quota}).first().section('=', 1))) &&
           (!nodes || nodes->count > 0) && (!matchers || parseMatchers(*matchers) == matchers.value()) &&
           (!prices || Prices::parse(Prices{.gpuHour = *prices}.toText())) && isOnlyNarrowed(text);
}

} // namespace

std::vector<FuzzSubject> subjectsOfTypedText()
{
    return {{"quantity", quantitySamples, quantityHolds, 50'000}, {"lines", lineSamples, lineHolds, 10'000}};
}

} // namespace batchscope::test
