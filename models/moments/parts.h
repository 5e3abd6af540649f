#pragma once

#include "models/moments/storedvalues.h"

/// A moment is a set of subjects, such as jobs and nodes. Each has one or more parts, which are stored
/// whenever they change. So what changes often is kept apart from what is large.
namespace batchscope {

enum class Part {
    Cluster,
    Idleness,
    Source,
    Framework,
    Integration,
    Job,
    Standing, ///< A job's state, queue and wait.
    Figures,
    Finding,
    Node,
    Requests, ///< What pods request on a node.
    Health,   ///< A node's health.
    Queue,
    Cohort,
    Flavor,
};
constexpr size_t partCount = size_t(Part::Flavor) + 1;

struct ClusterPart {
    QString id;
    QString managerVersion;
    QString usageSource;
    std::vector<SchedulerInfo> schedulers;
    LoadThresholds thresholds;
    Coverage frameworks = Coverage::None;
    Coverage integrations = Coverage::None;
    Coverage nodes = Coverage::None;
    Coverage queues = Coverage::None;
    Coverage findings = Coverage::None;
    LoadRules rules;      ///< The rules by which the findings were made.
    bool hadLoad = false; ///< Some node had a sample of its load, even if history lacks that sample.
};

struct IdlenessPart {
    std::optional<qint64> gpus;
    bool isUndecided = false;
};

/// A row with its index, for a list whose order cannot be worked out again from its rows.
template <typename Row>
struct Placed {
    qint64 place = 0;
    Row row;
};

/// A framework, and which of its counts were known. The counts themselves are made again from the jobs.
struct FrameworkPart {
    QString resource;
    QString name;
    SourceState source = SourceState::Loading;
    bool knowsJobs = false;
    bool knowsGpus = false;
};

struct IntegrationPart {
    QString name;
    QString resource; ///< Empty for a name that only the job manager's configuration knows.
    QString frameworkName;
    std::optional<bool> enabled;
    std::optional<bool> installed;
    std::optional<bool> runByOperator;
    bool knowsJobs = false;
};

/// The facts about a job that seldom change.
struct JobPart {
    Uid uid;
    QString resource;
    QString namespaceName;
    QString name;
    std::optional<Timestamp> created;
    QString labels;
    QString owner;
    QString runtime;
    QString queue;
    QString problem;
    std::optional<qint64> gpusAsked;
    std::optional<ResourceList> requests;
    MultiKueueRole role = MultiKueueRole::None;
    QString queueLabel;
};

/// What a Reason says about the cluster rather than about the job. It is stored apart from the job, since
/// thousands of jobs may have the same figures, and they change with every admission.
struct FiguresPart {
    QString place;
    QString detail;
    std::optional<Quantity> available;
    Quantity freeInTotal;
    Quantity unhealthy;
    Quantity promised;
    std::optional<qint64> count;
    std::shared_ptr<const Loan> loan;
    bool isOfLimit = false;
};

struct StoredReason {
    Cause cause = Cause::NotAdmitted;
    QString subject;
    QString quoted;
    std::optional<StoredResource> resource;
    std::optional<Quantity> asked;
    qint64 pods = 0;
    std::optional<qint64> exitCode;
    std::optional<Timestamp> until;
    qint64 sharedFigures = 0; ///< The subject that holds the reason's figures. Unused if `ownFigures` is set.
    std::optional<FiguresPart> ownFigures;
};

struct StoredWait {
    Stage stage = Stage::Quota;
    std::optional<Timestamp> since;
    std::vector<StoredReason> reasons;
    std::vector<StoredReason> later;
    Quote quote;
    std::shared_ptr<const NodeProspect> prospect;
    QueueId queue;
    /// The wait's position is that of the job's StoredMember. Otherwise it is `otherPosition`.
    bool hasMembersPosition = false;
    std::optional<qint64> otherPosition;
    QString evictionReason;
    bool mayBeQueued = false;
    QStringList unread;
};

/// A job's place in a queue.
struct StoredMember {
    QueueId queue;
    QueueMember::Role role = QueueMember::Role::Holds;
    /// The job's position, minus that of the job before it in `usualOrderOf`. One admission changes every
    /// position in a queue, but hardly any of these differences.
    std::optional<qint64> positionStep;
    std::optional<Timestamp> since;
    qint64 priority = 0;
    bool isQueueNameShared = false;
};

/// Roughly the order in which schedulers line jobs up.
inline auto usualOrderOf(const QueuePlace &place, const Uid &job)
{
    return std::tuple(place.scheduler.name, QStringView(place.queue), -double(place.priority), place.since,
                      QByteArrayView(job));
}

/// The facts about a job that change as it waits and runs.
struct StandingPart {
    JobState state = JobState::Unknown;
    JobState ownState = JobState::Unknown;
    std::optional<Timestamp> stateSince;
    qint64 restarts = 0;
    QString admittingQueue;
    SchedulerId scheduler;
    std::optional<bool> managed;
    std::optional<qint64> gpusHeld;
    qint64 gpusOfOthers = 0;
    std::optional<double> cardsHeld;
    QStringList nodes;
    std::optional<StoredWait> waiting;
    FailurePtr failure;
    std::optional<StoredMember> member;
};

struct RequestsPart {
    std::optional<double> cpu;
    std::optional<double> memory;
    NodeCards cards;
};

template <typename Row>
struct Packing<Placed<Row>> {
    static auto fields(auto &it) { return std::tie(it.place, it.row); }
};

template <>
struct Packing<ClusterPart> {
    static auto fields(auto &it)
    {
        return std::tie(it.id, it.managerVersion, it.usageSource, it.schedulers, it.thresholds, it.frameworks,
                        it.integrations, it.nodes, it.queues, it.findings, it.rules, it.hadLoad);
    }
};

template <>
struct Packing<IdlenessPart> {
    static auto fields(auto &it) { return std::tie(it.gpus, it.isUndecided); }
};

template <>
struct Packing<FrameworkPart> {
    static auto fields(auto &it)
    {
        return std::tie(it.resource, it.name, it.source, it.knowsJobs, it.knowsGpus);
    }
};

template <>
struct Packing<IntegrationPart> {
    static auto fields(auto &it)
    {
        return std::tie(it.name, it.resource, it.frameworkName, it.enabled, it.installed, it.runByOperator,
                        it.knowsJobs);
    }
};

template <>
struct Packing<JobPart> {
    static auto fields(auto &it)
    {
        return std::tie(it.uid, it.resource, it.namespaceName, it.name, it.created, it.labels, it.owner,
                        it.runtime, it.queue, it.problem, it.gpusAsked, it.requests, it.role, it.queueLabel);
    }
};

template <>
struct Packing<FiguresPart> {
    static auto fields(auto &it)
    {
        return std::tie(it.place, it.detail, it.available, it.freeInTotal, it.unhealthy, it.promised,
                        it.count, it.loan, it.isOfLimit);
    }
};

template <>
struct Packing<StoredReason> {
    static auto fields(auto &it)
    {
        return std::tie(it.cause, it.subject, it.quoted, it.resource, it.asked, it.pods, it.exitCode,
                        it.until, it.sharedFigures, it.ownFigures);
    }
};

template <>
struct Packing<StoredWait> {
    static auto fields(auto &it)
    {
        return std::tie(it.stage, it.since, it.reasons, it.later, it.quote, it.prospect, it.queue,
                        it.hasMembersPosition, it.otherPosition, it.evictionReason, it.mayBeQueued,
                        it.unread);
    }
};

template <>
struct Packing<StoredMember> {
    static auto fields(auto &it)
    {
        return std::tie(it.queue, it.role, it.positionStep, it.since, it.priority, it.isQueueNameShared);
    }
};

template <>
struct Packing<StandingPart> {
    static auto fields(auto &it)
    {
        return std::tie(it.state, it.ownState, it.stateSince, it.restarts, it.admittingQueue, it.scheduler,
                        it.managed, it.gpusHeld, it.gpusOfOthers, it.cardsHeld, it.nodes, it.waiting,
                        it.failure, it.member);
    }
};

template <>
struct Packing<NodeRow> {
    static auto fields(auto &it)
    {
        return std::tie(it.uid, it.name, it.pool, it.ready, it.cordoned, it.labels, it.taints, it.conditions,
                        it.takesPods, it.isVirtual, it.cpu.allocatable, it.memory.allocatable);
    }
};

template <>
struct Packing<RequestsPart> {
    static auto fields(auto &it) { return std::tie(it.cpu, it.memory, it.cards); }
};

} // namespace batchscope
