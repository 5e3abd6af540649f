#pragma once

#include "models/analysis/analysis.h"
#include "models/support/packing.h"

/// How the values within an Analysis are stored. This is a file format: see support/packing.h before changing
/// a list.
namespace batchscope {

template <>
struct Packing<Cause> {
    static int standIn(Cause cause);
    static Cause from(int number);
};

template <>
struct Packing<QLatin1StringView> {
    static QByteArray standIn(QLatin1StringView name)
    {
        return QByteArray::fromRawData(name.data(), name.size());
    }
    /// The returned view is valid for as long as the program runs.
    static QLatin1StringView from(const QByteArray &name);
};

template <>
struct Packing<Quantity> {
    /// Whole units, and the billionths that are left.
    static std::pair<qint64, qint64> standIn(Quantity amount);
    static Quantity from(std::pair<qint64, qint64> parts);
};

struct StoredResource {
    QString name;
    std::optional<ResourceKind> kindOfDeviceClass;

    static StoredResource of(const ResourceName &name);
    ResourceName toName() const;
};

struct StoredAmounts {
    std::vector<std::pair<StoredResource, Quantity>> entries;
};

template <>
struct Packing<ResourceList> {
    static StoredAmounts standIn(const ResourceList &list);
    static ResourceList from(const StoredAmounts &amounts);
};

struct StoredShortages {
    std::vector<std::pair<std::pair<QString, QString>, qint64>> entries;
};

template <>
struct Packing<Shortages> {
    static StoredShortages standIn(const Shortages &shortages);
    static Shortages from(const StoredShortages &stored)
    {
        return {stored.entries.begin(), stored.entries.end()};
    }
};

template <>
struct Packing<StoredResource> {
    static auto fields(auto &it) { return std::tie(it.name, it.kindOfDeviceClass); }
};

template <>
struct Packing<StoredAmounts> {
    static auto fields(auto &it) { return std::tie(it.entries); }
};

template <>
struct Packing<StoredShortages> {
    static auto fields(auto &it) { return std::tie(it.entries); }
};

template <>
struct Packing<SchedulerId> {
    static auto fields(auto &it) { return std::tie(it.name, it.gate, it.hasQueues); }
};

template <>
struct Packing<QueueId> {
    static auto fields(auto &it) { return std::tie(it.scheduler, it.name); }
};

template <>
struct Packing<SchedulerInfo> {
    static auto fields(auto &it)
    {
        return std::tie(it.id, it.apiGroup, it.entrySource, it.queueSource, it.localQueueSource,
                        it.cohortSource, it.flavorSource, it.positionSource, it.configurationSource,
                        it.hasLoadPlugins, it.queuesAnyKind, it.rootQueue);
    }
};

template <>
struct Packing<Source> {
    static auto fields(auto &it)
    {
        return std::tie(it.name, it.purpose, it.state, it.detail, it.fix, it.coverage, it.namespaces,
                        it.misshapen, it.notSetUp, it.lacksObjects, it.missingPermission);
    }
};

template <>
struct Packing<Loan> {
    static auto fields(auto &it) { return std::tie(it.amount, it.borrowers, it.reclaim); }
};

template <>
struct Packing<Quote> {
    static auto fields(auto &it) { return std::tie(it.from, it.text); }
};

template <>
struct Packing<NodeProspect> {
    static auto fields(auto &it)
    {
        return std::tie(it.outlook, it.autoscaler, it.since, it.account, it.quoted, it.unread);
    }
};

template <>
struct Packing<Failure> {
    static auto fields(auto &it)
    {
        return std::tie(it.cause, it.blame, it.basis, it.reason, it.detail, it.advice, it.preemptor, it.pod,
                        it.container, it.node, it.exitCode, it.at, it.isLogRead, it.attempt.from,
                        it.attempt.to, it.firstTrouble, it.otherPods, it.unreadLogs, it.gpuHours,
                        it.stoppedAllPods, it.endedJob, it.awaitsLogs, it.isNodeCleared);
    }
};

template <>
struct Packing<Finding> {
    static auto fields(auto &it)
    {
        return std::tie(it.kind, it.subject, it.message, it.nextStep, it.gpus, it.since, it.job, it.node,
                        it.otherJobs);
    }
};

template <>
struct Packing<Taint> {
    static auto fields(auto &it) { return std::tie(it.key, it.value, it.effect); }
};

template <>
struct Packing<NodeCondition> {
    static auto fields(auto &it) { return std::tie(it.type, it.status, it.message, it.since, it.reason); }
};

template <>
struct Packing<DeviceCount> {
    static auto fields(auto &it) { return std::tie(it.resource, it.kind, it.allocatable, it.requested); }
};

template <>
struct Packing<NodeCards> {
    static auto fields(auto &it)
    {
        return std::tie(it.resources, it.allocatable, it.requested, it.physical, it.held, it.whole, it.taken,
                        it.free, it.model, it.isPartial);
    }
};

template <>
struct Packing<NodeProblem> {
    static auto fields(auto &it)
    {
        return std::tie(it.kind, it.severity, it.message, it.since, it.device, it.isAboutGpus);
    }
};

template <>
struct Packing<NodeHealth> {
    static auto fields(auto &it) { return std::tie(it.state, it.problems, it.whyUnknown); }
};

template <>
struct Packing<CpuAndMemory> {
    static auto fields(auto &it) { return std::tie(it.cpu, it.memory); }
};

template <>
struct Packing<LoadPlugin> {
    static auto fields(auto &it) { return std::tie(it.name, it.high, it.low, it.refusesPods, it.flaws); }
};

template <>
struct Packing<PluginVerdict> {
    static auto fields(auto &it)
    {
        return std::tie(it.scheduler, it.plugin, it.metricsSource, it.state, it.message, it.origin);
    }
};

template <>
struct Packing<LoadRules> {
    static auto fields(auto &it)
    {
        return std::tie(it.hotPercent, it.coldPercent, it.idlePercent, it.idleFor);
    }
};

template <>
struct Packing<LoadThresholds> {
    static auto fields(auto &it) { return std::tie(it.hotAbove, it.coldBelow, it.scheduler, it.plugins); }
};

template <>
struct Packing<QueueQuota> {
    static auto fields(auto &it)
    {
        return std::tie(it.flavor, it.resource, it.nominal, it.borrowingLimit, it.lendingLimit, it.used,
                        it.borrowed, it.ceiling, it.guaranteed, it.unpreemptible, it.nominalIsCeiling,
                        it.isUnlimited, it.group, it.loan, it.countsGpus);
    }
};

template <>
struct Packing<QueueRow> {
    static auto fields(auto &it)
    {
        return std::tie(it.uid, it.id, it.above, it.inactivity, it.quotas, it.pending, it.admitted,
                        it.shortages, it.waitingSince, it.isBelowRoot, it.isNameShared);
    }
};

template <>
struct Packing<CohortRow> {
    static auto fields(auto &it) { return std::tie(it.sum, it.queues); }
};

template <>
struct Packing<FlavorRow> {
    static auto fields(auto &it)
    {
        return std::tie(it.name, it.quota, it.held, it.heldUnplaced, it.physical, it.free, it.largestPod);
    }
};

} // namespace batchscope
