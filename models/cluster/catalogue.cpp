#include "models/cluster/catalogue.h"

#include "models/support/files.h"
#include "models/support/limits.h"
#include "models/support/yaml.h"

namespace batchscope {
namespace {

constexpr int formatVersion = 1;

/// A misspelt key would otherwise be a rule that silently never holds.
void checkKeys(const YamlValue &entry, const QString &known)
{
    for (const YamlValue &member : entry.members()) {
        if (!known.split(u' ').contains(member.key()))
            member.reject(tr("\"%1\" is not one of: %2").arg(plainLine(member.key(), 60), known));
    }
}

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
    checkKeys(entry, u"state condition positive when"_s);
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
    checkKeys(entry, u"each template otherTemplate resources gpus count"_s);
    rule.otherTemplate = FieldPath(entry[u"otherTemplate"].string());
    rule.resources = FieldPath(entry[u"resources"].string());
    rule.gpus = FieldPath(entry[u"gpus"].string());
    for (const YamlValue &factor : entry[u"count"].items()) {
        checkKeys(factor, u"path default atLeast atMost plus"_s);
        rule.count.push_back({FieldPath(factor[u"path"].string()), factor[u"default"].integer().value_or(1),
                              factor[u"atLeast"].integer().value_or(0), FieldPath(factor[u"atMost"].string()),
                              factor[u"plus"].integer().value_or(0)});
    }
    if (rule.each.isEmpty() ||
        (rule.podTemplate.isEmpty() && rule.resources.isEmpty() && rule.gpus.isEmpty()))
        entry.reject(tr("a pod set needs \"each\" and \"template\""));
    return rule;
}

Framework readFramework(const YamlValue &entry, size_t index)
{
    checkKeys(entry, u"name kind group plural versions builtIn kueue podLabel podLabelValue queue runtime "
                     u"runtimeMap runtimeKeys "
                     "wraps onlyWhenManaged started finished restarts failures counters states pods"_s);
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
        .runtime = FieldPath(entry[u"runtime"].string()),
        .runtimeMap = FieldPath(entry[u"runtimeMap"].string()),
        .runtimeKeys = entry[u"runtimeKeys"].strings(),
        .wraps = FieldPath(entry[u"wraps"].string()),
        .onlyWhenManaged = entry[u"onlyWhenManaged"].boolean(),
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
    if (framework.states.empty() && !framework.isMadeOfPods())
        entry.reject(tr("a framework needs \"states\""));
    if (framework.builtIn && framework.preferredVersions.isEmpty())
        entry.reject(tr("a built-in kind needs \"versions\""));
    return framework;
}

Result<Catalogue> extended(Catalogue catalogue, const QByteArray &yaml)
{
    const Result<YamlNode::Pointer> document = parseYaml(yaml);
    if (!document)
        return fail(document.error());
    std::optional<Error> problem;
    const YamlValue root(*document, &problem);
    checkKeys(root, u"version shared frameworks"_s);
    if (root.exists() && root[u"version"].integer() != formatVersion)
        root[u"version"].reject(tr("\"version\" must be %1").arg(formatVersion));
    for (const YamlValue &entry : root[u"frameworks"].items()) {
        const Framework framework = readFramework(entry, catalogue.frameworks.size());
        if (std::ranges::count(catalogue.frameworks, framework.resourceName(), &Framework::resourceName) > 0)
            entry.reject(tr("%1 is in the catalogue already").arg(framework.resourceName()));
        catalogue.frameworks.push_back(framework);
    }
    if (problem)
        return fail(*problem);
    return catalogue;
}

} // namespace

Result<Catalogue> Catalogue::parse(const QByteArray &yaml)
{
    return extended({}, yaml);
}

Result<void> Catalogue::addFromFile(const QString &path)
{
    const Result<QByteArray> yaml = readFile(path, limits::kubeconfigBytes);
    if (!yaml)
        return yaml.error().kind == ErrorKind::NotFound ? Result<void>() : fail(yaml.error());
    const Result<Catalogue> whole = extended(*this, *yaml);
    if (!whole)
        return fail(tr("%1 is left out: %2.").arg(path, whole.error().message));
    frameworks.insert(frameworks.end(), whole->frameworks.begin() + std::ssize(frameworks),
                      whole->frameworks.end());
    return {};
}

const Framework &Catalogue::addExternal(const Resource &resource, const QString &kueueName)
{
    const QString kind = resource.kind.isEmpty() ? kueueName.section(u'.', 0, 0) : resource.kind;
    return frameworks.emplace_back(
        Framework{.index = frameworks.size(),
                  .name = plainLine(kind, 60),
                  .kind = kind.toStdString(),
                  .group = resource.group,
                  .plural = resource.plural,
                  .preferredVersions = {resource.version},
                  .kueueName = kueueName,
                  .states = {{JobState::Failed, "Failed"},
                             {JobState::Succeeded, "Succeeded"},
                             {JobState::Succeeded, "Complete"},
                             {JobState::Succeeded, "Completed"},
                             {JobState::Suspended, {}, {}, {{FieldPath(u"spec.suspend"_s), true}}},
                             {JobState::Running, "Running"}}});
}

const Framework *Catalogue::podFramework() const
{
    const auto found = std::ranges::find_if(frameworks, &Framework::isMadeOfPods);
    return found == frameworks.end() ? nullptr : &*found;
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
        return !framework.isMadeOfPods() && framework.kind == kind &&
               QAnyStringView(framework.group) == QAnyStringView(group);
    });
    return found == frameworks.end() ? nullptr : &*found;
}

QString frameworkNameOf(const QString &resource)
{
    const std::deque<Framework> &all = Catalogue::builtIn().frameworks;
    const auto found = std::ranges::find(all, resource, &Framework::resourceName);
    return found == all.end() ? resource : found->name;
}

} // namespace batchscope
