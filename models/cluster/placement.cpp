#include "models/cluster/placement.h"

namespace batchscope {

Placement::Requirement Placement::Requirement::read(const JsonValue &expression)
{
    Requirement requirement{expression["key"].string(), expression["operator"].string()};
    for (const JsonValue &value : expression["values"].items())
        requirement.values.append(value.string());
    return requirement;
}

bool Placement::Requirement::holdsFor(const QMap<QString, QString> &labels) const
{
    const bool present = labels.contains(key);
    const QString value = labels.value(key);
    if (operation == u"In" || operation == u"NotIn")
        return (present && values.contains(value)) == (operation == u"In");
    if (operation == u"Gt" || operation == u"Lt") {
        const qint64 bound = values.value(0).toLongLong();
        return present && (operation == u"Gt" ? value.toLongLong() > bound : value.toLongLong() < bound);
    }
    return present != (operation == u"DoesNotExist");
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
    QStringList key = placement.selector.keys() + placement.selector.values();
    for (const JsonValue &term :
         podSpec["affinity"]["nodeAffinity"]["requiredDuringSchedulingIgnoredDuringExecution"]
                ["nodeSelectorTerms"]
                    .items()) {
        std::vector<Requirement> &requirements = placement.terms.emplace_back();
        key.append(u"|"_s);
        for (const JsonValue &expression : term["matchExpressions"].items()) {
            const Requirement &one = requirements.emplace_back(Requirement::read(expression));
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
                                          [&](const Requirement &one) { return one.holdsFor(nodeLabels); });
           });
}

bool Placement::tolerates(const QList<Taint> &taints) const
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
