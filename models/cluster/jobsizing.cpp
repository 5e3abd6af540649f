#include "models/cluster/jobsizing.h"

#include "models/cluster/jobrules.h"
#include "models/cluster/raysize.h"
#include "models/cluster/sparksize.h"

#include <QRegularExpression>

namespace batchscope {
namespace {

/// The pods of the object itself, without those of any object that it wraps.
Demand ownDemandOf(const JsonValue &object, const Framework &framework, QString &problem)
{
    if (framework.sizing == Sizing::Ray)
        return demandOfRay(object);
    if (framework.sizing == Sizing::Spark)
        return demandOfSpark(object, problem);
    return demandByRules(object, framework.pods);
}

/// Follows an AppWrapper's path, such as template.spec.replicatedJobs[0].template.
JsonValue valueAt(JsonValue value, const QString &path)
{
    static const QRegularExpression step(uR"(\[(\d+)\]|([^.\[]+))"_s);
    for (const QRegularExpressionMatch &match : step.globalMatch(path)) {
        if (match.hasCaptured(2)) {
            value = value[match.captured(2).toStdString()];
            continue;
        }
        const std::vector<JsonValue> items = value.items();
        const size_t index = match.captured(1).toULongLong();
        value = index < items.size() ? items[index] : JsonValue();
    }
    return value;
}

Demand declaredPodsOf(const JsonValue &component, const JsonValue &podSets, QString &problem)
{
    Demand sets;
    for (const JsonValue &declared : podSets.items()) {
        const QString path = declared["path"].string();
        const JsonValue pod = valueAt(component, path);
        if (!pod["spec"].exists())
            problem = tr("there is no pod template at \"%1\"").arg(plainLine(path, 120));
        sets.push_back(podSetOf(pod, declared["replicas"].integer().value_or(1)));
    }
    return sets;
}

/// The pods of a wrapped object. The list is empty for an object that makes no pods, such as a Service. The
/// optional is empty if the pods are not known.
std::optional<Demand> podsOfWrapped(const JsonValue &wrapped, const Catalogue &catalogue, QString &problem)
{
    const Framework *kind = catalogue.findKind(wrapped["apiVersion"].text(), wrapped["kind"].text());
    if (!kind)
        return wrapped["kind"].text() == "Pod" ? Demand{podSetOf(wrapped, 1)} : Demand();
    Demand sets = ownDemandOf(wrapped, *kind, problem);
    return sets.empty() ? std::nullopt : std::optional(std::move(sets));
}

Demand demandOfAppWrapper(const JsonValue &object, const Catalogue &catalogue, QString &problem)
{
    Demand sets;
    for (const JsonValue &component : object["spec"]["components"].items()) {
        Demand own = declaredPodsOf(component, component["podSets"], problem);
        if (own.empty()) {
            std::optional<Demand> inferred = podsOfWrapped(component["template"], catalogue, problem);
            if (!inferred)
                return {};
            own = std::move(*inferred);
        }
        std::ranges::move(own, std::back_inserter(sets));
    }
    return sets;
}

} // namespace

Demand demandOf(const JsonValue &object, const Framework &framework, const Catalogue &catalogue,
                QString &problem)
{
    if (framework.sizing == Sizing::AppWrapper)
        return demandOfAppWrapper(object, catalogue, problem);
    Demand sets = ownDemandOf(object, framework, problem);
    for (const JsonValue &wrapped : framework.wraps.all(object)) {
        std::optional<Demand> inner = podsOfWrapped(wrapped, catalogue, problem);
        if (!inner)
            return {};
        std::ranges::move(*inner, std::back_inserter(sets));
    }
    return sets;
}

} // namespace batchscope
