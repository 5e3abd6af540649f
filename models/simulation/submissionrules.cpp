#include "models/simulation/submissionrules.h"

#include <QJsonArray>

namespace batchscope {

namespace {

/// Each member of `defaults` that the object lacks is added.
QJsonObject withDefaults(QJsonObject object, const QJsonObject &defaults)
{
    for (auto member = defaults.begin(); member != defaults.end(); ++member) {
        if (!object.contains(member.key()))
            object.insert(member.key(), member.value());
    }
    return object;
}

QJsonArray withDefaultRequests(const QJsonArray &containers, const QJsonObject &defaults)
{
    QJsonArray changed;
    for (const QJsonValue value : containers) {
        QJsonObject container = value.toObject();
        QJsonObject resources = container.value(u"resources").toObject();
        resources.insert(u"requests", withDefaults(withDefaults(resources.value(u"requests").toObject(),
                                                                resources.value(u"limits").toObject()),
                                                   defaults));
        container.insert(u"resources", resources);
        changed.append(container);
    }
    return changed;
}

QJsonObject withRules(QJsonObject spec, const SubmissionRules &rules, const QString &namespaceName)
{
    const QJsonObject defaults = rules.defaultRequests.value(namespaceName);
    for (const QString &list : {u"containers"_s, u"initContainers"_s}) {
        if (!defaults.isEmpty() && spec.value(list).isArray())
            spec.insert(list, withDefaultRequests(spec.value(list).toArray(), defaults));
    }
    const QJsonValue runtime = rules.runtimeClasses.value(spec.value(u"runtimeClassName").toString());
    if (const QJsonValue overhead = runtime[u"overhead"][u"podFixed"];
        overhead.isObject() && !spec.contains(u"overhead"))
        spec.insert(u"overhead", overhead);
    if (const QJsonValue scheduling = runtime[u"scheduling"]; scheduling.isObject()) {
        spec.insert(u"nodeSelector", withDefaults(spec.value(u"nodeSelector").toObject(),
                                                  scheduling[u"nodeSelector"].toObject()));
        QJsonArray tolerations = spec.value(u"tolerations").toArray();
        for (const QJsonValue toleration : scheduling[u"tolerations"].toArray())
            tolerations.append(toleration);
        spec.insert(u"tolerations", tolerations);
    }
    return spec;
}

/// A pod spec is whatever has a list of containers.
QJsonValue withRulesInPodSpecs(const QJsonValue &value, const SubmissionRules &rules,
                               const QString &namespaceName)
{
    if (value[u"containers"].isArray())
        return withRules(value.toObject(), rules, namespaceName);
    if (value.isArray()) {
        QJsonArray items = value.toArray();
        for (QJsonValueRef item : items)
            item = withRulesInPodSpecs(item, rules, namespaceName);
        return items;
    }
    QJsonObject members = value.toObject();
    for (QJsonValueRef member : members)
        member = withRulesInPodSpecs(member, rules, namespaceName);
    return value.isObject() ? members : value;
}

std::shared_ptr<const PriorityClassRecord> priorityClassOf(const QJsonValue &object)
{
    const QString name = object[u"metadata"][u"name"].toString();
    return std::make_shared<const PriorityClassRecord>(
        PriorityClassRecord{{.uid = name.toUtf8(), .name = name},
                            object[u"value"].toInteger(),
                            object[u"globalDefault"].toBool()});
}

} // namespace

void SubmissionRules::add(List list, const QJsonObject &answer)
{
    NamedTable<PriorityClassRecord> classes;
    for (const QJsonValue item : answer.value(u"items").toArray()) {
        const QString name = item[u"metadata"][u"name"].toString();
        if (list == List::RuntimeClasses) {
            runtimeClasses.insert(name, item.toObject());
        } else if (list != List::LimitRanges) {
            classes.put(priorityClassOf(item));
        }
        // The API server fills in a default request from the default limit.
        for (const QJsonValue limit :
             list == List::LimitRanges ? item[u"spec"][u"limits"].toArray() : QJsonArray()) {
            QJsonObject &defaults = defaultRequests[item[u"metadata"][u"namespace"].toString()];
            defaults =
                withDefaults(defaults, limit[u"type"] == "Container"_L1 ? limit[u"defaultRequest"].toObject()
                                                                        : QJsonObject());
        }
    }
    if (list == List::PriorityClasses || list == List::JobPriorities)
        (list == List::PriorityClasses ? priorityClasses : jobPriorities) = classes;
}

bool SubmissionRules::addIfClass(const QJsonObject &object)
{
    const QString kind = object.value(u"kind").toString();
    if (kind != u"PriorityClass" && kind != u"WorkloadPriorityClass")
        return false;
    // `kubectl create` leaves a class that exists as it is.
    std::optional<NamedTable<PriorityClassRecord>> &classes =
        kind == u"PriorityClass" ? priorityClasses : jobPriorities;
    if (const auto added = priorityClassOf(object); classes && !classes->totals().find(added->name))
        classes->put(added);
    return true;
}

QJsonObject SubmissionRules::appliedTo(const QJsonObject &object, const QString &namespaceName) const
{
    return withRulesInPodSpecs(object, *this, namespaceName).toObject();
}

} // namespace batchscope
