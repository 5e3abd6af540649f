#include "models/cluster/placement.h"

namespace batchscope {
namespace {

bool holds(const Placement::Requirement &wanted, const QMap<QString, QString> &labels)
{
    const bool present = labels.contains(wanted.key);
    const QString value = labels.value(wanted.key);
    if (wanted.operation == u"In" || wanted.operation == u"NotIn")
        return (present && wanted.values.contains(value)) == (wanted.operation == u"In");
    if (wanted.operation == u"Gt" || wanted.operation == u"Lt") {
        const qint64 bound = wanted.values.value(0).toLongLong();
        return present &&
               (wanted.operation == u"Gt" ? value.toLongLong() > bound : value.toLongLong() < bound);
    }
    return present != (wanted.operation == u"DoesNotExist");
}

} // namespace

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
    QStringList key = placement.selector.keys() + placement.selector.values();
    for (const JsonValue &term :
         podSpec["affinity"]["nodeAffinity"]["requiredDuringSchedulingIgnoredDuringExecution"]
                ["nodeSelectorTerms"]
                    .items()) {
        std::vector<Requirement> &requirements = placement.terms.emplace_back();
        key.append(u"|"_s);
        for (const JsonValue &expression : term["matchExpressions"].items()) {
            Requirement &one = requirements.emplace_back(
                Requirement{expression["key"].string(), expression["operator"].string()});
            for (const JsonValue &value : expression["values"].items())
                one.values.append(value.string());
            key << one.key << one.operation << one.values;
        }
    }
    for (const JsonValue &entry : podSpec["tolerations"].items()) {
        const Taint taint{entry["key"].string(), entry["value"].string(), entry["effect"].string()};
        placement.tolerations.push_back({taint, entry["operator"].text() == "Exists"});
        key << taint.key << taint.value << taint.effect << entry["operator"].string();
    }
    placement.key = key.join(u' ');
    return placement;
}

bool Placement::selects(const QMap<QString, QString> &nodeLabels) const
{
    for (const auto &[label, value] : selector.asKeyValueRange()) {
        if (!nodeLabels.contains(label) || nodeLabels.value(label) != value)
            return false;
    }
    return terms.empty() || std::ranges::any_of(terms, [&](const std::vector<Requirement> &term) {
               return std::ranges::all_of(term,
                                          [&](const Requirement &one) { return holds(one, nodeLabels); });
           });
}

bool Placement::tolerates(const std::vector<Taint> &taints) const
{
    return std::ranges::all_of(taints, [this](const Taint &taint) {
        return taint.effect == u"PreferNoSchedule" ||
               std::ranges::any_of(tolerations, [&](const Toleration &one) {
                   return (one.taint.key.isEmpty() || one.taint.key == taint.key) &&
                          (one.anyValue || one.taint.value == taint.value) &&
                          (one.taint.effect.isEmpty() || one.taint.effect == taint.effect);
               });
    });
}

} // namespace batchscope
