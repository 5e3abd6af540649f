#include "models/cluster/frameworksfile.h"

#include "models/support/yaml.h"

#include <QRegularExpression>

#include <set>

namespace batchscope {
namespace {

constexpr int formatVersion = 1;

bool matches(const QString &text, const QString &pattern)
{
    return QRegularExpression(QRegularExpression::anchoredPattern(pattern)).match(text).hasMatch();
}

Sizing sizingIn(const YamlValue &value)
{
    if (!value.exists())
        return Sizing::ByRules;
    const QMap<QString, Sizing> byName{{u"AppWrapper"_s, Sizing::AppWrapper},
                                       {u"Ray"_s, Sizing::Ray},
                                       {u"Spark"_s, Sizing::Spark},
                                       {u"TrainJob"_s, Sizing::TrainJob}};
    if (!byName.contains(value.string()))
        value.reject(tr("\"sizedAs\" takes one of: %1").arg(byName.keys().join(u", ")));
    return byName.value(value.string());
}

/// Reads the file's entries. A malformed value fails the whole file, through the YamlValue. A rule that can
/// never work is only noted as a slip.
class Reader
{
public:
    /// Empty if the entry's plural or group is not a valid name.
    std::optional<Framework> framework(const YamlValue &entry, size_t index);
    void checkRepeats(const YamlNode &node);

    void noteSlip(int line, const QString &cause) { m_slips.emplace(line, cause); }
    QStringList slips() const;

private:
    bool checkForm(const YamlValue &place, const QString &text, const QString &pattern,
                   const QString &expected);
    FieldPath path(const YamlValue &place, const QString &text);
    FieldPath path(const YamlValue &value) { return path(value, value.string()); }
    FieldTest test(const YamlValue &entry);
    StateRule stateRule(const YamlValue &entry);
    CountFactor countFactor(const YamlValue &entry);
    PodSetRule podSetRule(const YamlValue &entry);
    void readRestarts(const YamlValue &entry, Framework &framework);

    std::set<std::pair<int, QString>> m_slips; ///< A set, since a YAML alias repeats the same line.
    int m_badForms = 0;
};

QStringList Reader::slips() const
{
    QStringList lines;
    for (const auto &[line, cause] : m_slips)
        lines.append(tr("line %1: %2").arg(line).arg(cause));
    return lines;
}

void Reader::checkRepeats(const YamlNode &node)
{
    for (const auto &[key, line] : node.repeatedKeys)
        noteSlip(line,
                 tr("\"%1\" is given again, and replaces the first. A new entry of a list begins with a dash")
                     .arg(plainLine(key, 60)));
    for (const YamlNode::Pointer &child : node.children)
        checkRepeats(*child);
}

bool Reader::checkForm(const YamlValue &place, const QString &text, const QString &pattern,
                       const QString &expected)
{
    if (text.isEmpty() || matches(text, pattern))
        return true;
    ++m_badForms;
    noteSlip(place.line(), tr("\"%1\" is not valid as %2").arg(plainLine(text, 80), expected));
    return false;
}

FieldPath Reader::path(const YamlValue &place, const QString &text)
{
    checkForm(
        place, text, uR"(\.?(?<step>(?:\*|[^\s\p{Z}.,*\[\]{}()$=?'"\\]*)(?:\[\])*)(?:\.(?&step))*)"_s,
        tr("a path. Join keys with dots, as in spec.workers[].replicas, with no braces, index or filter"));
    return FieldPath(text);
}

FieldTest Reader::test(const YamlValue &entry)
{
    const FieldPath place = path(entry, entry.key());
    if (entry.toJson().isBool())
        return {place, entry.boolean()};
    std::vector<std::string> texts;
    for (const YamlValue &value : entry.isList() ? entry.items() : std::vector{entry})
        texts.push_back(value.isNumber() ? std::to_string(value.integer().value_or(0))
                                         : value.string().toStdString());
    if (texts.empty()) {
        ++m_badForms;
        noteSlip(entry.line(),
                 tr("\"%1\" has an empty list, which no value is in").arg(plainLine(entry.key(), 80)));
    }
    return {place, texts};
}

StateRule Reader::stateRule(const YamlValue &entry)
{
    entry.rejectKeysBut(u"state condition positive when atMost"_s);
    const std::optional<JobState> state = jobStateFromKey(entry[u"state"].string());
    const QString condition = entry[u"condition"].string();
    checkForm(entry[u"condition"], condition, uR"([\w./-]+)"_s,
              tr("a condition's type. Give the type alone, as in Ready; its status must be True"));
    StateRule rule{state.value_or(JobState::Unknown), condition.toStdString(), path(entry[u"positive"])};
    for (const YamlValue &one : entry[u"when"].members())
        rule.tests.push_back(test(one));
    for (const YamlValue &one : entry[u"atMost"].members())
        rule.comparisons.push_back({path(one, one.key()), path(one)});
    if (!state) {
        QStringList keys;
        for (const JobState one : allJobStates)
            keys.append(keyOf(one));
        entry[u"state"].reject(tr("\"%1\" is not a state. The states are %2")
                                   .arg(plainLine(entry[u"state"].string(), 60), keys.join(u", ")));
    }
    if (rule.condition.empty() && rule.positive.isEmpty() && rule.tests.empty() && rule.comparisons.empty())
        entry.reject(tr("a state rule needs \"condition\", \"positive\", \"when\" or \"atMost\""));
    return rule;
}

CountFactor Reader::countFactor(const YamlValue &entry)
{
    entry.rejectKeysBut(u"path default atLeast atMost plus"_s);
    if (entry[u"atMost"].isNumber())
        entry[u"atMost"].reject(tr("\"atMost\" takes the path of a number, and not the number itself"));
    checkForm(entry[u"atMost"], entry[u"atMost"].string(), uR"(.*\D.*)"_s,
              tr("\"atMost\", which takes the path of a number"));
    return {path(entry[u"path"]), entry[u"default"].integer().value_or(1),
            entry[u"atLeast"].integer().value_or(0), path(entry[u"atMost"]),
            entry[u"plus"].integer().value_or(0)};
}

void Reader::readRestarts(const YamlValue &entry, Framework &framework)
{
    using Counted = Framework::Counted;
    for (const auto &[key, counted] : {std::pair(u"restarts", Counted::Restarts),
                                       {u"attempts", Counted::Attempts},
                                       {u"failures", Counted::Failures}}) {
        if (entry[key].exists()) {
            framework.restarts = path(entry[key]);
            framework.counted = counted;
        }
    }
    if (entry[u"mostRestarts"].exists())
        framework.mostRestarts = countFactor(entry[u"mostRestarts"]);
}

PodSetRule Reader::podSetRule(const YamlValue &entry)
{
    entry.rejectKeysBut(u"each template otherTemplate resources gpus count"_s);
    PodSetRule rule{.each = path(entry[u"each"]),
                    .podTemplate = path(entry[u"template"]),
                    .otherTemplate = path(entry[u"otherTemplate"]),
                    .resources = path(entry[u"resources"]),
                    .gpus = path(entry[u"gpus"])};
    for (const YamlValue &factor : entry[u"count"].items())
        rule.count.push_back(countFactor(factor));
    if (rule.each.isEmpty() ||
        (rule.podTemplate.isEmpty() && rule.resources.isEmpty() && rule.gpus.isEmpty()))
        entry.reject(tr("a pod set needs \"each\", and one of \"template\", \"resources\" and \"gpus\""));
    return rule;
}

std::optional<Framework> Reader::framework(const YamlValue &entry, size_t index)
{
    entry.rejectKeysBut(
        u"name kind group plural versions builtIn kueue podLabel podLabelValue queue runtime "
        u"runtimeMap runtimeKeys wraps onlyWhenManaged started finished restarts failures attempts "
        u"timeLimit failureReason failureMessage "
        u"mostRestarts counters states pods sizedAs"_s);
    const QString name = entry[u"name"].string();
    Framework framework{.index = index,
                        .name = name,
                        .kind = (entry[u"kind"].exists() ? entry[u"kind"].string() : name).toStdString(),
                        .group = entry[u"group"].string(),
                        .plural = entry[u"plural"].string(),
                        .preferredVersions = entry[u"versions"].strings(),
                        .builtIn = entry[u"builtIn"].boolean(),
                        .integration = entry[u"kueue"].string(),
                        .podLabel = entry[u"podLabel"].string().toStdString(),
                        .podLabelValue = path(entry[u"podLabelValue"]),
                        .queue = path(entry[u"queue"]),
                        .runtime = path(entry[u"runtime"]),
                        .runtimeMap = path(entry[u"runtimeMap"]),
                        .runtimeKeys = entry[u"runtimeKeys"].strings(),
                        .wraps = path(entry[u"wraps"]),
                        .onlyWhenManaged = entry[u"onlyWhenManaged"].boolean(),
                        .started = path(entry[u"started"]),
                        .finished = path(entry[u"finished"]),
                        .timeLimit = path(entry[u"timeLimit"]),
                        .failureReason = path(entry[u"failureReason"]),
                        .failureMessage = path(entry[u"failureMessage"]),
                        .operatorWord = entry[u"counters"].string(),
                        .sizing = sizingIn(entry[u"sizedAs"])};
    readRestarts(entry, framework);

    // A broken rule leaves the job's state or size unknown. The job must not read as "pending", or as one
    // pod.
    m_badForms = 0;
    for (const YamlValue &rule : entry[u"states"].items())
        framework.states.push_back(stateRule(rule));
    if (m_badForms > 0)
        framework.stateWithoutRule = JobState::Unknown;
    m_badForms = 0;
    for (const YamlValue &rule : entry[u"pods"].items())
        framework.pods.push_back(podSetRule(rule));
    if (m_badForms > 0)
        framework.pods.clear();

    if (name.isEmpty() || framework.plural.isEmpty())
        entry.reject(tr("a framework needs \"name\" and \"plural\""));
    if (framework.states.empty() && !framework.isMadeOfPods())
        entry.reject(tr("a framework needs \"states\""));
    if (framework.builtIn && framework.preferredVersions.isEmpty())
        entry.reject(tr("a built-in kind needs \"versions\""));

    checkForm(entry[u"kind"].exists() ? entry[u"kind"] : entry[u"name"], fromUtf8(framework.kind),
              u"[A-Za-z][A-Za-z0-9-]*"_s,
              tr("a kind. Give the objects' own, which is one word, as \"kind\""));
    for (const QString &version : std::as_const(framework.preferredVersions))
        checkForm(entry[u"versions"], version, u"[a-z][a-z0-9-]*"_s, tr("a version, such as v1beta1"));
    const bool hasPlural = checkForm(entry[u"plural"], framework.plural, u"[a-z][a-z0-9-]*"_s,
                                     tr("a plural. Write it in lower case, with no dot"));
    const bool hasGroup = checkForm(entry[u"group"], framework.group, uR"([a-z0-9-]+(\.[a-z0-9-]+)*)"_s,
                                    tr("an API group. Write it in lower case, with no version"));
    if (framework.group.isEmpty() && !framework.builtIn)
        noteSlip(entry.line(),
                 tr("\"%1\" has no \"group\", and every custom kind is in one").arg(plainLine(name, 60)));
    return hasPlural && hasGroup ? std::optional(framework) : std::nullopt;
}

} // namespace

Result<FrameworksFile> readFrameworks(const QByteArray &yaml, const Catalogue &known)
{
    const Result<YamlNode::Pointer> document = parseYaml(yaml);
    if (!document)
        return fail(document.error());
    std::optional<Error> problem;
    const YamlValue root(*document, &problem);
    root.rejectKeysBut(u"version shared frameworks"_s);
    if (root.exists() && root[u"version"].integer() != formatVersion)
        root[u"version"].reject(tr("\"version\" must be %1").arg(formatVersion));

    Reader reader;
    reader.checkRepeats(**document);
    if (const std::optional<int> line = lineOfSecondDocument(yaml))
        reader.noteSlip(
            *line,
            tr("a second document begins here, and is not read. List all kinds under one \"frameworks\""));
    FrameworksFile file;
    for (const YamlValue &entry : root[u"frameworks"].items()) {
        const std::optional<Framework> framework =
            reader.framework(entry, known.size() + file.frameworks.size());
        if (!framework)
            continue;
        const QString &resource = framework->resourceName;
        if (known.findResource(resource) ||
            std::ranges::count(file.frameworks, resource, &Framework::resourceName) > 0)
            entry.reject(tr("%1 is in the catalogue already").arg(resource));
        file.frameworks.push_back(*framework);
    }
    if (problem)
        return fail(*problem);
    file.slips = reader.slips();
    return file;
}

} // namespace batchscope
