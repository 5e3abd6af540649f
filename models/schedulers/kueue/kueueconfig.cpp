#include "models/schedulers/kueue/kueueconfig.h"

#include "models/support/yaml.h"

#include <QVariant>

namespace batchscope {
namespace {

Integrations integrationsIn(const YamlValue &section)
{
    const YamlValue listed = section[u"frameworks"];
    Integrations integrations{listed.exists() ? listed.strings() : QStringList{u"batch/job"_s},
                              section[u"externalFrameworks"].strings()};
    integrations.frameworks += integrations.externalFrameworks;
    integrations.frameworks.removeDuplicates();
    return integrations;
}

LabelSelector managedNamespacesIn(const YamlValue &selector, const QString &ownNamespace)
{
    if (!selector.exists())
        return {{{u"kubernetes.io/metadata.name"_s, u"NotIn"_s, {u"kube-system"_s, ownNamespace}}}};
    LabelSelector result;
    for (const YamlValue &label : selector[u"matchLabels"].members())
        result.requirements.push_back({label.key(), u"In"_s, {label.string()}});
    for (const YamlValue &one : selector[u"matchExpressions"].items())
        result.requirements.push_back(
            {one[u"key"].string(), one[u"operator"].string(), one[u"values"].strings()});
    return result;
}

QuotaRules::Transformation transformationIn(const YamlValue &entry)
{
    QuotaRules::Transformation transformation{.input = entry[u"input"].string(),
                                              .multiplyBy = entry[u"multiplyBy"].string(),
                                              .replacesInput = entry[u"strategy"].string() == u"Replace"};
    for (const YamlValue &output : entry[u"outputs"].members()) {
        const QByteArray text = output.toJson().toVariant().toString().toUtf8();
        if (const std::optional<Quantity> amount = Quantity::parse(viewOf(text)))
            transformation.outputs.set(ResourceName(output.key()), *amount);
        else
            output.reject(tr("\"%1\" is not a quantity").arg(plainLine(output.key(), 80)));
    }
    return transformation;
}

/// Empty if fair sharing is off. In v1beta1, `fairSharing.enable` turns it on. In later versions, the
/// section's presence does.
std::vector<QuotaRules::FairStrategy> fairStrategiesIn(const YamlValue &root)
{
    using enum QuotaRules::FairStrategy;
    const YamlValue section = root[u"fairSharing"];
    if (root[u"apiVersion"].string().endsWith(u"/v1beta1") ? !section[u"enable"].boolean()
                                                           : !section.exists())
        return {};
    std::vector<QuotaRules::FairStrategy> strategies;
    for (const QString &name : section[u"preemptionStrategies"].strings())
        strategies.push_back(name == u"LessThanInitialShare" ? BelowInitialShare : AtMostFinalShare);
    return strategies.empty() ? std::vector{AtMostFinalShare, BelowInitialShare} : strategies;
}

bool blocksAdmission(const YamlValue &root)
{
    const YamlValue section = root[u"waitForPodsReady"];
    const YamlValue blocks = section[u"blockAdmission"];
    if (root[u"apiVersion"].string().endsWith(u"/v1beta1"))
        return section[u"enable"].boolean() && (!blocks.exists() || blocks.boolean());
    return blocks.boolean();
}

} // namespace

Result<KueueConfig> parseKueueConfig(const QByteArray &yaml, const QString &ownNamespace)
{
    return parseYaml(yaml).and_then([&](const YamlNode::Pointer &document) -> Result<KueueConfig> {
        std::optional<Error> problem;
        const YamlValue root(document, &problem);
        const YamlValue resources = root[u"resources"];
        KueueConfig config{
            integrationsIn(root[u"integrations"]),
            {.managedNamespaces = managedNamespacesIn(root[u"managedJobsNamespaceSelector"], ownNamespace),
             .managesUnlabelledJobs = root[u"manageJobsWithoutQueueName"].boolean(),
             .fairStrategies = fairStrategiesIn(root),
             .admitsOneAtATime = blocksAdmission(root),
             .excludedPrefixes = resources[u"excludeResourcePrefixes"].strings(),
             .ignoresUncovered = resources[u"quotaCheckStrategy"].string() == u"IgnoreUndeclared"}};
        for (const YamlValue &entry : resources[u"transformations"].items())
            config.quotaRules.transformations.push_back(transformationIn(entry));
        for (const YamlValue &mapping : resources[u"deviceClassMappings"].items()) {
            for (const QString &deviceClass : mapping[u"deviceClassNames"].strings())
                config.quotaRules.deviceCharges.insert(
                    deviceClass, {mapping[u"name"].string(), mapping[u"sources"].items().empty()});
        }
        if (problem)
            return fail(*problem);
        return config;
    });
}

} // namespace batchscope
