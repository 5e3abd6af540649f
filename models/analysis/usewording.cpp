#include "models/analysis/usewording.h"

#include "models/support/format.h"
#include "models/support/text.h"

#include <cmath>

namespace batchscope {

using namespace Qt::StringLiterals;

namespace {

constexpr double farLess = 0.5;
constexpr double headroom = 1.3;

QString formatCores(double cores)
{
    return amountOf(cores, "core", "cores");
}

QString formatGpus(double gpus)
{
    return amountOf(gpus, "GPU", "GPUs");
}

QString summarise(const ResourceUse &use, QString (*format)(double))
{
    const double mean = use.mean().value_or(0);
    if (use.requested == 0)
        return tr("%1 on average, with no request").arg(format(mean));
    return tr("%1 of %2 on average, and at most %3 in any pod")
        .arg(formatShare(100 * mean / use.requested), format(use.requested),
             formatShare(100.0 * use.highestShare));
}

bool isWellSampled(const ResourceUse &resource, const JobUse &use)
{
    return resource.requested > 0 && 5 * resource.sampledSlots() >= 4 * use.slotsInUse();
}

/// Adds headroom to the share, and rounds it up to a twentieth. The samples support no finer figure.
double withHeadroom(double share)
{
    constexpr double steps = 20;
    return std::max(std::ceil(share * headroom * steps), 1.0) / steps;
}

QString adviceOnGpus(const JobUse &use)
{
    const double held = use.gpus.requested;
    const double busiest = use.gpus.busiest() / held;
    const double needed =
        std::ceil(held * headroom * std::max(busiest, double(use.gpuMemoryShare.value_or(1))));
    if (busiest >= farLess)
        return {};
    const QString opening =
        tr("Its GPUs were %1 busy on average.").arg(formatShare(100 * use.gpus.mean().value_or(0) / held));
    if (needed < held)
        return tr("%1 None had more than %2 of its memory in use. Try %3 instead of %4.")
            .arg(opening, formatShare(100.0 * use.gpuMemoryShare.value_or(1)),
                 formatGpus(std::max(needed, 1.0)), formatDecimal(held));
    return tr("%1 Check whether they wait for data before you request as many again.").arg(opening);
}

} // namespace

std::vector<UseLine> linesOf(const JobUse &use)
{
    std::vector<UseLine> lines{{u"gpu"_s, tr("GPUs"), &use.gpus, summarise(use.gpus, formatGpus)},
                               {u"cpu"_s, tr("CPU"), &use.cpu, summarise(use.cpu, formatCores)},
                               {u"memory"_s, tr("Memory"), &use.memory, summarise(use.memory, formatBytes)}};
    std::erase_if(lines, [](const UseLine &line) { return line.use->sampledSlots() == 0; });
    return lines;
}

QString describeLag(const JobUse &use, JobState state)
{
    if (!use.longestLag)
        return {};
    const LaggingGpu &lag = *use.longestLag;
    const bool goesOn = state == JobState::Running && lag.span.to == use.life.to;
    return (goesOn ? tr("GPU %1 of %2 lags behind. It has been %3 busy for %4, and the job's other GPUs %5.")
                   : tr("GPU %1 of %2 lagged behind. It was %3 busy for %4, and the job's other GPUs %5."))
        .arg(plainLine(lag.device), plainLine(lag.node), formatShare(lag.percent), formatAge(lag.length()),
             formatShare(lag.peersPercent));
}

QStringList adviceOnRequests(const JobUse &use, JobState state, std::optional<Timestamp> ended)
{
    const Duration life = std::max(ended.value_or(use.life.to), use.life.to) - use.life.from;
    if (state != JobState::Succeeded || use.watched < 5min || 5 * use.watched < 4 * life)
        return {};

    QStringList advice{isWellSampled(use.gpus, use) ? adviceOnGpus(use) : QString()};
    const auto advise = [&](const ResourceUse &resource, const QString &text, QString (*format)(double)) {
        if (!isWellSampled(resource, use) || resource.highestShare >= farLess)
            return;
        const double share = withHeadroom(resource.highestShare);
        advice.append(text.arg(formatShare(100.0 * resource.highestShare)) + u' ' +
                      tr("Next time, try %1 of that request: %2 in all, instead of %3.")
                          .arg(formatShare(100 * share), format(share * resource.requested),
                               format(resource.requested)));
    };
    advise(use.cpu, tr("No sample showed a pod above %1 of the CPU that it requested."), formatCores);
    advise(use.memory, tr("No sample showed a pod above %1 of the memory that it requested."), formatBytes);
    advice.removeAll(QString());
    return advice;
}

} // namespace batchscope
