#include "models/cluster/catalogue.h"

#include "models/support/files.h"
#include "models/support/limits.h"
#include "models/support/yaml.h"

namespace batchscope {
namespace {

constexpr int formatVersion = 1;

FieldTest readTest(const YamlValue &test)
{
    if (test.toJson().isBool())
        return {FieldPath(test.key()), test.boolean()};
    std::vector<std::string> texts;
    for (const QString &text : test.isList() ? test.strings() : QStringList{test.string()})
        texts.push_back(text.toStdString());
    return {FieldPath(test.key()), texts};
}

StateRule readStateRule(const YamlValue &entry)
{
    const std::optional<JobState> state = jobStateFromKey(entry[u"state"].string());
    StateRule rule{state.value_or(JobState::Unknown), entry[u"condition"].string().toStdString(),
                   FieldPath(entry[u"positive"].string())};
    for (const YamlValue &test : entry[u"when"].members())
        rule.tests.push_back(readTest(test));
    if (!state)
        entry[u"state"].reject(tr("\"%1\" is not a state").arg(entry[u"state"].string()));
    if (rule.condition.empty() && rule.positive.isEmpty() && rule.tests.empty())
        entry.reject(tr("a state rule needs \"condition\", \"positive\" or \"when\""));
    return rule;
}

PodSetRule readPodSetRule(const YamlValue &entry)
{
    PodSetRule rule{FieldPath(entry[u"each"].string()), FieldPath(entry[u"template"].string())};
    for (const YamlValue &factor : entry[u"count"].items()) {
        rule.count.push_back({FieldPath(factor[u"path"].string()), factor[u"default"].integer().value_or(1),
                              factor[u"atLeast"].integer().value_or(0),
                              FieldPath(factor[u"atMost"].string())});
    }
    if (rule.each.isEmpty() || rule.podTemplate.isEmpty())
        entry.reject(tr("a pod set needs \"each\" and \"template\""));
    return rule;
}

Framework readFramework(const YamlValue &entry, size_t index)
{
    const QString name = entry[u"name"].string();
    Framework framework{
        .index = index,
        .name = name,
        .kind = (entry[u"kind"].exists() ? entry[u"kind"].string() : name).toStdString(),
        .group = entry[u"group"].string(),
        .plural = entry[u"plural"].string(),
        .preferredVersions = entry[u"versions"].strings(),
        .builtIn = entry[u"builtIn"].boolean(),
        .kueueName = entry[u"kueue"].string(),
        .podLabel = entry[u"podLabel"].string().toStdString(),
        .podLabelValue = FieldPath(entry[u"podLabelValue"].string()),
        .queue = FieldPath(entry[u"queue"].string()),
        .started = FieldPath(entry[u"started"].string()),
        .finished = FieldPath(entry[u"finished"].string()),
        .restarts = FieldPath(entry[entry[u"failures"].exists() ? u"failures" : u"restarts"].string()),
        .restartsCountLastFailure = entry[u"failures"].exists(),
        .operatorWord = entry[u"counters"].string()};
    for (const YamlValue &rule : entry[u"states"].items())
        framework.states.push_back(readStateRule(rule));
    for (const YamlValue &rule : entry[u"pods"].items())
        framework.pods.push_back(readPodSetRule(rule));
    if (name.isEmpty() || framework.plural.isEmpty())
        entry.reject(tr("a framework needs \"name\" and \"plural\""));
    if (framework.builtIn && framework.preferredVersions.isEmpty())
        entry.reject(tr("a built-in kind needs \"versions\""));
    return framework;
}

} // namespace

Result<Catalogue> Catalogue::parse(const QByteArray &yaml)
{
    return parseYaml(yaml).and_then([](const YamlNode::Pointer &document) -> Result<Catalogue> {
        std::optional<Error> problem;
        const YamlValue root(document, &problem);
        if (root[u"version"].integer() != formatVersion)
            root[u"version"].reject(tr("\"version\" must be %1").arg(formatVersion));
        Catalogue catalogue;
        for (const YamlValue &entry : root[u"frameworks"].items())
            catalogue.frameworks.push_back(readFramework(entry, catalogue.frameworks.size()));
        if (problem)
            return fail(*problem);
        return catalogue;
    });
}

const Catalogue &Catalogue::builtIn()
{
    static const Result<Catalogue> catalogue =
        readFile(u":/frameworks.yaml"_s, limits::kubeconfigBytes).and_then(&Catalogue::parse);
    if (!catalogue)
        qFatal("The built-in framework catalogue is broken: %s", qPrintable(catalogue.error().message));
    return *catalogue;
}

const Framework *Catalogue::findKind(std::string_view apiVersion, std::string_view kind) const
{
    const size_t slash = apiVersion.find('/');
    const QUtf8StringView group = apiVersion.substr(0, slash == std::string_view::npos ? 0 : slash);
    const auto found = std::ranges::find_if(frameworks, [&](const Framework &framework) {
        return framework.isCounted() && framework.kind == kind &&
               QAnyStringView(framework.group) == QAnyStringView(group);
    });
    return found == frameworks.end() ? nullptr : &*found;
}

} // namespace batchscope
