#include "models/cluster/autoscalerdecoders.h"

#include "models/cluster/jobrules.h"
#include "models/cluster/requests.h"
#include "models/support/yaml.h"

namespace batchscope {

namespace {

void noteFailing(NodeOrder &order, const JsonValue &condition)
{
    order.state = NodeOrder::State::Failing;
    order.since = condition["lastTransitionTime"].time();
    order.message =
        (condition["message"].text().empty() ? condition["reason"] : condition["message"]).string();
}

} // namespace

NodeOrder decodeProvisioningRequest(Decoder &decoder, const JsonValue &object)
{
    NodeOrder request;
    const JsonValue checked = decoder.identify(object, request);
    request.owner = decoder.ownerOf(checked["metadata"]).uid;
    const JsonValue provisioned = conditionOf(checked, "Provisioned");
    for (const std::string_view end : {"Failed", "CapacityRevoked", "BookingExpired"}) {
        if (const JsonValue condition = trueCondition(checked, end); condition.exists()) {
            noteFailing(request, condition);
            return request;
        }
    }
    const bool onlyChecks =
        checked["spec"]["provisioningClassName"].text() == "check-capacity.autoscaling.x-k8s.io";
    if (provisioned["reason"].text() == "CapacityIsNotFound") {
        noteFailing(request, provisioned);
    } else if (const JsonValue accepted = trueCondition(checked, "Accepted");
               accepted.exists() && !onlyChecks && provisioned["reason"].text() != "CapacityIsFound") {
        request.state = NodeOrder::State::Coming;
        request.since = accepted["lastTransitionTime"].time();
        request.message = provisioned["message"].string();
    }
    return request;
}

NodeOrder decodeNodeClaim(Decoder &decoder, const JsonValue &object)
{
    NodeOrder claim;
    const JsonValue checked = decoder.identify(object, claim);
    const JsonValue launched = conditionOf(checked, "Launched");
    if (trueCondition(checked, "Initialized").exists())
        return claim;
    claim.since = claim.created;
    // A launch that fails leaves the condition's status Unknown, so only the reason shows the failure.
    if (launched.exists() && launched["status"].text() != "True" &&
        launched["reason"].text() != "AwaitingReconciliation")
        noteFailing(claim, launched);
    else
        claim.state = checked["metadata"]["deletionTimestamp"].exists() ? NodeOrder::State::Failing
                                                                        : NodeOrder::State::Coming;
    return claim;
}

NodePoolRecord decodeNodePool(Decoder &decoder, const JsonValue &object)
{
    NodePoolRecord pool;
    // A malformed amount is not reported as a problem, since the amounts only add figures to a sentence.
    decoder.identify(object, pool);
    pool.limits = resourcesIn(object["spec"]["limits"]);
    pool.used = resourcesIn(object["status"]["resources"]);
    return pool;
}

QHash<QString, ScaleUpStatus> decodeNodeGroups(const JsonValue &configMap)
{
    const Result<YamlNode::Pointer> document = parseYaml(configMap["data"]["status"].string().toUtf8());
    if (!document)
        return {};
    std::optional<Error> ignored;
    QHash<QString, ScaleUpStatus> groups;
    for (const YamlValue &group : YamlValue(*document, &ignored)[u"nodeGroups"].items()) {
        const YamlValue scaleUp = group[u"scaleUp"];
        const QString message = scaleUp[u"backoffInfo"][u"errorMessage"].string();
        groups.insert(group[u"name"].string(),
                      {scaleUp[u"status"].string(),
                       parseRfc3339(scaleUp[u"lastProbeTime"].string().toStdString()),
                       message.isEmpty() ? scaleUp[u"backoffInfo"][u"errorCode"].string() : message});
    }
    return groups;
}

} // namespace batchscope
