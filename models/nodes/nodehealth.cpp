#include "models/nodes/nodehealth.h"

#include "models/nodes/gpuproblems.h"
#include "models/support/format.h"

#include <QRegularExpression>

#include <ranges>

namespace batchscope {

using namespace Qt::StringLiterals;

namespace {

struct ConditionRule {
    Health severity = Health::Faulty;
    bool isBadWhenTrue = true;
};

const QHash<QString, ConditionRule> &conditionRules()
{
    static const QHash<QString, ConditionRule> rules = [] {
        QHash<QString, ConditionRule> all;
        const auto add = [&all](const QString &types, ConditionRule rule) {
            for (const QString &type : types.split(u' '))
                all.insert(type, rule);
        };
        // These conditions come from node-problem-detector, GKE and AKS.
        add(u"KernelDeadlock ReadonlyFilesystem XfsShutdown CperHardwareErrorFatal KubeletUnhealthy "
            u"ContainerRuntimeUnhealthy XidCriticalError GPUMissing XIDErrors NVLinkStatusInactive "
            u"FilesystemCorruptionProblem KubeletProblem ContainerRuntimeProblem"_s,
            {});
        // These conditions come from EKS's agent, and are bad when they are False.
        add(u"AcceleratedHardwareReady KernelReady NetworkingReady StorageReady ContainerRuntimeReady"_s,
            {Health::Faulty, false});
        add(u"MemoryPressure DiskPressure PIDPressure NetworkUnavailable IBLinkFlapping GPUClockThrottling"_s,
            {Health::Suspect});
        return all;
    }();
    return rules;
}

NodeProblem problemOf(const NodeCondition &condition, Health severity)
{
    static const QRegularExpression aboutGpus(u"gpu|xid|nvlink|nvswitch|accelerated"_s,
                                              QRegularExpression::CaseInsensitiveOption);
    // A warning of heat or power slows a job down, and does not end it.
    static const QRegularExpression aboutSpeed(u"Power|Thermal|Clock"_s);
    QString words = plainLine(condition.message.isEmpty() ? condition.reason : condition.message, 300);
    if (words.endsWith(u'.'))
        words.chop(1);
    const QString state = tr("Its condition %1 is %2").arg(plainLine(condition.type, 100), condition.status);
    return {NodeProblem::Kind::Condition,
            severity,
            words.isEmpty() || words == condition.type ? state + u'.' : tr("%1: \"%2\".").arg(state, words),
            condition.since,
            {},
            condition.type.contains(aboutGpus) && !condition.type.contains(aboutSpeed)};
}

void addReadiness(NodeHealth &health, const NodeRecord &node, Timestamp now)
{
    if (node.ready == true)
        return;
    const std::optional<Timestamp> since = node.readinessSince();
    if (node.ready && since && now - *since >= 5min) {
        health.add({NodeProblem::Kind::NotReady, Health::Faulty,
                    tr("It has not been ready for %1.").arg(formatAge(now - *since)), since});
        return;
    }
    health.state = std::max(health.state, Health::Unknown);
    health.whyUnknown = node.ready ? tr("It is not ready, and may only be starting or restarting.")
                                   : tr("It has not reported whether it is ready.");
}

} // namespace

QString keyOf(Health health)
{
    constexpr std::array keys{"ok", "unknown", "suspect", "faulty"};
    return QString::fromLatin1(keys.at(size_t(health)));
}

QString labelOf(Health health)
{
    constexpr std::array labels{QT_TR_NOOP("OK"), QT_TR_NOOP("Unknown"), QT_TR_NOOP("Suspect"),
                                QT_TR_NOOP("Faulty")};
    return tr(labels.at(size_t(health)));
}

QString labelOfProblem(const QString &key)
{
    const std::array labels{tr("Not ready"),           tr("GPU error (XID)"), tr("GPU memory errors"),
                            tr("GPU memory worn out"), tr("Throttling"),      tr("Unhealthy devices"),
                            tr("Missing GPUs"),        tr("Bad condition"),   tr("Jobs keep failing")};
    for (size_t kind = 0; kind < labels.size(); ++kind) {
        if (keyOf(NodeProblem::Kind(kind)) == key)
            return labels.at(kind);
    }
    return plainLine(key);
}

QString keyOf(NodeProblem::Kind kind)
{
    constexpr std::array keys{"not-ready",    "xid",        "ecc",
                              "row-remap",    "throttling", "unhealthy-devices",
                              "missing-gpus", "condition",  "repeated-failures"};
    return QString::fromLatin1(keys.at(size_t(kind)));
}

void NodeHealth::add(NodeProblem problem)
{
    state = std::max(state, problem.severity);
    const auto place =
        std::ranges::upper_bound(problems, problem.severity, std::greater(), &NodeProblem::severity);
    problems.insert(place, std::move(problem));
}

QString NodeHealth::describe() const
{
    // Limit the text, since all the GPUs of a node often fail together.
    constexpr size_t mostShown = 8;
    QStringList sentences;
    for (const NodeProblem &problem : problems | std::views::take(mostShown))
        sentences.append(problem.message);
    if (problems.size() > mostShown)
        sentences.append(
            tr("It has %1.")
                .arg(countOf(qint64(problems.size() - mostShown), "more problem", "more problems")));
    return problems.empty() ? whyUnknown : sentences.join(u' ');
}

Health healthOf(const NodeCondition &condition)
{
    const bool isTrue = condition.status == u"True";
    if (condition.type == u"Ready")
        return isTrue ? Health::Ok : Health::Faulty;
    if (!isTrue && condition.status != u"False")
        return Health::Unknown;
    if (const auto rule = conditionRules().constFind(condition.type); rule != conditionRules().cend())
        return isTrue == rule->isBadWhenTrue ? rule->severity : Health::Ok;
    // NVSentinel has a type for each of its many checks, and one form of reason.
    if (isTrue && condition.reason.endsWith(u"IsNotHealthy"))
        return Health::Faulty;
    if (condition.type.startsWith(u"Frequent"))
        return isTrue ? Health::Suspect : Health::Ok;
    return Health::Unknown;
}

NodeHealth healthOf(const NodeRecord &node, const Snapshot &snapshot, Timestamp now)
{
    NodeHealth health;
    addGpuProblems(health, node, snapshot, now);
    addReadiness(health, node, now);
    for (const NodeCondition &condition : node.conditions) {
        if (const Health severity = healthOf(condition);
            severity >= Health::Suspect && condition.type != u"Ready")
            health.add(problemOf(condition, severity));
    }
    return health;
}

} // namespace batchscope
