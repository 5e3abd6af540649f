#include "models/cluster/placement.h"

#include <array>

namespace batchscope {

namespace {

using namespace std::string_view_literals;

constexpr auto requiredTerms = "requiredDuringSchedulingIgnoredDuringExecution"sv;

std::vector<Placement::Requirement> readRequirements(const JsonValue &list)
{
    std::vector<Placement::Requirement> requirements;
    for (const JsonValue &expression : list.items())
        requirements.push_back(Placement::Requirement::read(expression));
    return requirements;
}

bool usesHostPort(const JsonValue &spec)
{
    for (const std::string_view list : {"containers", "initContainers"}) {
        for (const JsonValue &container : spec[list].items()) {
            for (const JsonValue &port : container["ports"].items()) {
                if (port["hostPort"].integer() > 0)
                    return true;
            }
        }
    }
    return false;
}

/// Whether the volume is available on every node. A PersistentVolumeClaim may be bound to a disk of one node
/// or zone, and we do not read PersistentVolumes.
bool anyNodeSupplies(const JsonValue &volume)
{
    constexpr std::array kinds{"configMap"sv, "secret"sv, "projected"sv, "downwardAPI"sv,
                               "emptyDir"sv,  "nfs"sv,    "image"sv};
    return std::ranges::any_of(kinds, [&](std::string_view kind) { return volume[kind].exists(); });
}

bool hasRulesOnOtherPods(const JsonValue &spec)
{
    const auto isHard = [](const JsonValue &spread) {
        return spread["whenUnsatisfiable"].text() == "DoNotSchedule";
    };
    return !spec["affinity"]["podAffinity"][requiredTerms].items().empty() ||
           !spec["affinity"]["podAntiAffinity"][requiredTerms].items().empty() ||
           std::ranges::any_of(spec["topologySpreadConstraints"].items(), isHard);
}

} // namespace

Taint Taint::read(const JsonValue &taint)
{
    return {taint["key"].string(), taint["value"].string(), taint["effect"].string()};
}

bool Taint::isLasting() const
{
    constexpr std::array passing{"node.kubernetes.io/"_L1,
                                 "node.cloudprovider.kubernetes.io/"_L1,
                                 "ToBeDeletedByClusterAutoscaler"_L1,
                                 "DeletionCandidateOfClusterAutoscaler"_L1,
                                 "startup-taint.cluster-autoscaler.kubernetes.io/"_L1,
                                 "karpenter.sh/disrupt"_L1,
                                 "karpenter.sh/unregistered"_L1,
                                 "node.cilium.io/agent-not-ready"_L1};
    return std::ranges::none_of(passing, [this](QLatin1StringView start) { return key.startsWith(start); });
}

Placement::Requirement Placement::Requirement::read(const JsonValue &expression)
{
    Requirement requirement{expression["key"].string(), expression["operator"].string()};
    for (const JsonValue &value : expression["values"].items())
        requirement.values.append(value.string());
    return requirement;
}

bool Placement::Requirement::holdsFor(const std::optional<QString> &value) const
{
    if (operation == u"In" || operation == u"NotIn")
        return (value && values.contains(*value)) == (operation == u"In");
    if (operation == u"Gt" || operation == u"Lt") {
        bool isNumber = false;
        bool hasBound = false;
        const qint64 number = value.value_or(QString()).toLongLong(&isNumber);
        const qint64 bound = values.value(0).toLongLong(&hasBound);
        return isNumber && hasBound && (operation == u"Gt" ? number > bound : number < bound);
    }
    return value.has_value() != (operation == u"DoesNotExist");
}

bool Placement::Requirement::holdsFor(const QMap<QString, QString> &labels) const
{
    const auto label = labels.constFind(key);
    return holdsFor(label == labels.cend() ? std::nullopt : std::optional(*label));
}

QMap<QString, QString> readLabels(const JsonValue &map)
{
    QMap<QString, QString> labels;
    for (const JsonValue &label : map.members())
        labels.insert(fromUtf8(label.key()), label.string());
    return labels;
}

Placement Placement::read(const JsonValue &podSpec)
{
    Placement placement{readLabels(podSpec["nodeSelector"])};
    for (const JsonValue &term :
         podSpec["affinity"]["nodeAffinity"][requiredTerms]["nodeSelectorTerms"].items())
        placement.terms.push_back(
            {readRequirements(term["matchExpressions"]), readRequirements(term["matchFields"])});
    for (const JsonValue &entry : podSpec["tolerations"].items()) {
        const std::string_view operation = entry["operator"].text();
        // A toleration that compares numbers is assumed to match, so that it is never named as the obstacle.
        placement.tolerations.push_back({Taint::read(entry), !operation.empty() && operation != "Equal"});
    }
    const JsonValue unchecked = podSpec.reportingTo(nullptr);
    placement.dependsOnOtherPods = hasRulesOnOtherPods(unchecked) || usesHostPort(unchecked);
    placement.dependsOnVolumes = !std::ranges::all_of(unchecked["volumes"].items(), anyNodeSupplies);
    return placement;
}

QString Placement::key() const
{
    // No label, value or operator can contain the separators.
    QString text = QString::number((dependsOnOtherPods ? 1 : 0) + (dependsOnVolumes ? 2 : 0));
    for (const auto &[label, value] : selector.asKeyValueRange())
        text += label + u'=' + value + u' ';
    const auto addRequirements = [&text](QChar mark, const std::vector<Requirement> &requirements) {
        for (const Requirement &one : requirements)
            text += mark + one.key + u' ' + one.operation + u' ' + one.values.join(u',');
    };
    for (const Term &term : terms) {
        text += u'|';
        addRequirements(u'&', term.onLabels);
        addRequirements(u'#', term.onName);
    }
    for (const auto &[taint, anyValue] : tolerations)
        text += u'!' + taint.key + (anyValue ? u'*' : u'=') + taint.value + u':' + taint.effect;
    return text;
}

bool Placement::tolerates(const Taint &taint) const
{
    return !taint.repels() || std::ranges::any_of(tolerations, [&](const Toleration &one) {
        return (one.taint.key.isEmpty() || one.taint.key == taint.key) &&
               (one.anyValue || one.taint.value == taint.value) &&
               (one.taint.effect.isEmpty() || one.taint.effect == taint.effect);
    });
}

LabelSelector LabelSelector::read(const JsonValue &selector)
{
    LabelSelector result{readRequirements(selector["matchExpressions"])};
    for (const JsonValue &label : selector["matchLabels"].members())
        result.requirements.push_back({fromUtf8(label.key()), u"In"_s, {label.string()}});
    return result;
}

bool LabelSelector::matches(const QMap<QString, QString> &labels) const
{
    return std::ranges::all_of(requirements,
                               [&](const Placement::Requirement &one) { return one.holdsFor(labels); });
}

} // namespace batchscope
