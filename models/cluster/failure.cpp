#include "models/cluster/failure.h"

#include "models/support/text.h"

#include <QStringList>

namespace batchscope {

using namespace Qt::StringLiterals;

const QStringList &failureCauseKeys()
{
    static const QStringList keys =
        u"image deadline preempted node-lost evicted out-of-memory gpu-fault "
        u"gpu-out-of-memory configuration communication application unknown"_s.split(u' ');
    return keys;
}

const QStringList &blameKeys()
{
    static const QStringList keys{u"job"_s, u"cluster"_s, u"unknown"_s};
    return keys;
}

QString keyOf(FailureCause cause)
{
    return failureCauseKeys().at(qsizetype(cause));
}

QString keyOf(Blame blame)
{
    return blameKeys().at(qsizetype(blame));
}

QString labelOf(FailureCause cause)
{
    constexpr std::array labels{
        QT_TR_NOOP("Image problem"),       QT_TR_NOOP("Deadline passed"),   QT_TR_NOOP("Preempted"),
        QT_TR_NOOP("Node lost"),           QT_TR_NOOP("Evicted"),           QT_TR_NOOP("Out of memory"),
        QT_TR_NOOP("GPU fault"),           QT_TR_NOOP("Out of GPU memory"), QT_TR_NOOP("Wrong configuration"),
        QT_TR_NOOP("Communication error"), QT_TR_NOOP("Application error"), QT_TR_NOOP("Unknown cause")};
    static_assert(labels.size() == failureCauses);
    return tr(labels.at(size_t(cause)));
}

QString labelOf(Blame blame)
{
    constexpr std::array labels{QT_TR_NOOP("Job"), QT_TR_NOOP("Cluster"), QT_TR_NOOP("Unknown")};
    return tr(labels.at(size_t(blame)));
}

Blame usualBlameFor(FailureCause cause)
{
    switch (cause) {
    case FailureCause::Preempted:
    case FailureCause::NodeLost:
    case FailureCause::Evicted:
    case FailureCause::GpuFault:
        return Blame::Cluster;
    case FailureCause::Image:
    case FailureCause::Communication:
    case FailureCause::Unknown:
        return Blame::Unknown;
    default:
        return Blame::Job;
    }
}

bool Failure::isSameAttemptAs(const Failure &other) const
{
    // A final failure whose pods were not seen has no times to compare, so it matches any other final
    // failure.
    if (endedJob && other.endedJob && (pod.isEmpty() || other.pod.isEmpty()))
        return true;
    const bool overlaps = attempt.from < other.attempt.to && other.attempt.from < attempt.to;
    // Overlap alone is not enough: pods that fail one after another, as an Indexed Job's do, form an endless
    // chain of overlapping attempts.
    return attempt.to == other.attempt.to ||
           (overlaps && attempt.from <= other.time() && other.attempt.from <= time());
}

} // namespace batchscope
