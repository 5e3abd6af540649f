#include "models/cluster/frameworksfile.h"
#include "models/cluster/logpatterns.h"
#include "models/history/samplepacks.h"
#include "models/history/usetable.h"
#include "models/kubeconfig/kubeconfig.h"
#include "models/kubeconfig/writer.h"
#include "models/metrics/gpuexporters.h"
#include "models/moments/partchanges.h"
#include "models/moments/parts.h"
#include "models/moments/story.h"
#include "models/schedulers/kueue/kueueconfig.h"
#include "models/schedulers/volcano/volcanoconfig.h"
#include "models/support/settings.h"
#include "models/support/yaml.h"
#include "models/support/yamlwriter.h"
#include "tests/fixtures/objects.h"
#include "tests/fuzz/subjects.h"

#include <QFileInfo>

namespace batchscope::test {

namespace {

QByteArrayList kubeconfigSamples()
{
    return {"x: &a {token: t}\n" +
            kubeconfig("server: 'https://a.test:1/p'", "<<: *a, as: b, as-groups: [c]")};
}

/// A file is refused with a reason, or each of its usable contexts can be written out and read back.
bool kubeconfigHolds(const QByteArray &bytes)
{
    const auto load = [](const QByteArray &content) {
        return loadKubeconfig({{scratchFile("config", content)}});
    };
    const Kubeconfig config = load(bytes);
    if (!config.problems.empty())
        return config.contexts.empty() && !config.problems.front().message.isEmpty();
    return std::ranges::all_of(config.contexts, [&](const Context &context) {
        if (context.problem())
            return true;
        const Kubeconfig again = load(toKubeconfig({context}, context.name));
        return again.contexts.size() == 1 && again.contexts.front().cluster.server == context.cluster.server;
    });
}

QByteArrayList settingsSamples()
{
    return {R"({"version": 1, "history": {"days": 30, "mebibytes": 512}, "theme": "dark", "teamLabel": "team",
"notify": {"findings": true}, "ownerKeys": ["owner"], "prices": {"currency": "USD", "gpuHour": {"*": 2}},
"views": [{"name": "Stuck", "page": "jobs", "filter": "older:2h", "state": "queued", "namespaces": ["a"]}]})",
            R"({"contexts": {"prod": {"alias": "eu", "colour": "#d1452b", "groups": ["a"], "record": true,
"scrapeTargets": ["app=a 9090"], "load": {"hotPercent": 80, "idleMinutes": 15},
"prometheus": {"address": "https://a.test", "selector": "a=\"b\"", "headers": {"X-Scope-OrgID": "ml"}},
"boards": [{"name": "Weekly", "charts": [{"chart": "adoption", "wide": true}, {"query": "up", "unit": "s"},
{"metric": "a", "aggregation": "maximum", "groupBy": ["node"], "mode": "quantile", "quantile": 0.5}]}]}}})"};
}

/// A file of settings that cannot be read has a mistake to tell of, and its limits are never out of bounds.
bool settingsHold(const QByteArray &bytes)
{
    const Settings settings(QFileInfo(scratchFile("settings.json", bytes)).path());
    const SettingsValues values = settings.valuesFor("prod");
    writeBoards(values.context.boards);
    const bool hasMistakes = !settings.mistakes().isEmpty();
    return (hasMistakes || settings.forContext("prod")) && values.history.retention > 0s &&
           values.history.retention <= mostHistory.retention && values.history.mebibytes > 0 &&
           values.history.mebibytes <= mostHistory.mebibytes && values.context.load.idleFor <= 24h;
}

bool areSettingsWithoutMistakes(const QByteArray &bytes)
{
    return Settings(QFileInfo(scratchFile("settings.json", bytes)).path()).mistakes().isEmpty();
}

QByteArrayList yamlSamples()
{
    QByteArrayList samples{
        "integrations: {frameworks: [batch/job], externalFrameworks: [Sweep.v1.example.com]}\n"
        "waitForPodsReady: {enable: true, timeout: 5m}\nfairSharing: {preemptionStrategies: "
        "[LessThanInitialShare]}\n"
        "resources: {excludeResourcePrefixes: [a], transformations: [{input: a, strategy: Replace, outputs: "
        "{b: 2}}]}\n",
        "actions: enqueue, allocate, shuffle\ntiers:\n- plugins:\n  - {name: usage, arguments: {thresholds: "
        "{cpu: 50}}}\n"
        "  - {name: rescheduling, arguments: {interval: 5m, strategies: [{name: lowNodeUtilization, params: "
        "{thresholds: {cpu: 20}, targetThresholds: {cpu: 85}}}]}}\nmetrics: {type: prometheus, interval: "
        "30s}\n"};
    for (const char *name : {":/frameworks.yaml", ":/log-patterns.yaml", ":/gpu-exporters.yaml"}) {
        QFile file(name);
        if (!file.open(QIODevice::ReadOnly))
            abandon(file.errorString());
        const QByteArray start = file.read(3000);
        samples.append(start.left(start.lastIndexOf("\n  - ") + 1));
    }
    return samples;
}

/// Each reader of a YAML file takes it or gives a reason, and what we write of it reads back the same.
bool yamlHolds(const QByteArray &bytes)
{
    const auto asJson = [](const QByteArray &text) {
        const Result<YamlNode::Pointer> document = parseYaml(text);
        std::optional<Error> problem;
        return document ? YamlValue(*document, &problem).toJson() : QJsonValue();
    };
    const QStringList reasons{errorOf(readFrameworks(bytes, Catalogue())),
                              errorOf(LogPatterns::withFile(scratchFile("log-patterns.yaml", bytes))),
                              errorOf(parseGpuExporters(bytes)), errorOf(parseKueueConfig(bytes)),
                              errorOf(parseVolcanoConfig(bytes))};
    const QJsonObject content = asJson(bytes).toObject();
    return !reasons.contains(QString()) && toBytes(asJson(toYaml(content)).toObject()) == toBytes(content);
}

bool isYamlOfSomeReader(const QByteArray &bytes)
{
    // The schedulers' configurations have no version, and their readers pass over keys that they do not know.
    if (!bytes.contains("\nversion:"))
        return parseKueueConfig(bytes) && parseVolcanoConfig(bytes);
    return readFrameworks(bytes, Catalogue()) || parseGpuExporters(bytes) ||
           LogPatterns::withFile(scratchFile("log-patterns.yaml", bytes));
}

QByteArrayList historySamples()
{
    const JobStory story{{{1'800'000'000, JobState::Queued, ReasonCode::InsufficientQuota, "cpu"},
                          {1'800'000'060, JobState::Running, {}, {}, QueueMember::Role::Waits, {"a", "b"}}}};
    return {pack(story), pack(NodeRow{.name = "a", .ready = true}),
            PartChanges{{{Part::Cluster, 1, 0, pack(ClusterPart())}}}.compressed()};
}

/// Whether bytes that can be unpacked at all give a value that survives packing.
template <typename Value>
bool survivesPacking(const QByteArray &bytes)
{
    QByteArray packed;
    try {
        packed = pack(unpack<Value>(bytes));
    } catch (const protozero::exception &) {
        return true;
    }
    return pack(unpack<Value>(packed)) == packed;
}

bool isTellable(const QByteArray &bytes)
{
    try {
        const JobStory story = unpack<JobStory>(bytes);
        const TimeRange life{Timestamp(1'800'000'000s), Timestamp(1'800'003'600s)};
        return !story.isPossible() ||
               std::ranges::none_of(story.tell(life, [](TimeRange range) { return range.to - range.from; }),
                                    [](const JobDetail::Moment &moment) { return moment.title.isEmpty(); });
    } catch (const protozero::exception &) {
        return true;
    }
}

bool isUsableBlock(const QByteArray &bytes)
{
    try {
        return std::ranges::all_of(PartChanges::from(bytes).all,
                                   [](const PartChange &change) { return size_t(change.part) < partCount; });
    } catch (const protozero::exception &) {
        return true;
    }
}

bool givesPossibleSamples(const QByteArray &bytes)
{
    static auto *sql = [] {
        auto *memory = new Sqlite({});
        createPackTable(*memory, false);
        createUseTable(*memory, false);
        return memory;
    }();
    sql->run("INSERT OR REPLACE INTO packs VALUES (1, 60, 0, 3600, 0, 100, ?, ?)", {bytes, bytes.right(9)});
    sql->run("INSERT OR REPLACE INTO uses (job, started, ended, gpus) VALUES ('a', 0, 3600, ?)", {bytes});
    bool arePossible = readUseOf(*sql, Uid("a")) != nullptr;
    readPackedSamples(*sql, 1, 1min, {Timestamp(), Timestamp(1h)}, [&](const StoredSample &sample) {
        arePossible = arePossible && sample.low >= 0 && sample.high < 100.001 && sample.seconds <= 60;
    });
    return arePossible && sql->takeFailure();
}

/// A damaged story, block or pack of samples is refused, or is safe to use. The parts within a block are
/// behind its checksum, so they need only survive being unpacked.
bool historyHolds(const QByteArray &bytes)
{
    return isTellable(bytes) && isUsableBlock(bytes) && givesPossibleSamples(bytes) &&
           survivesPacking<ClusterPart>(bytes) && survivesPacking<JobPart>(bytes) &&
           survivesPacking<StandingPart>(bytes) && survivesPacking<NodeRow>(bytes);
}

} // namespace

std::vector<FuzzSubject> subjectsOfFiles()
{
    return {{"kubeconfig", kubeconfigSamples, kubeconfigHolds, 5000},
            {"settings", settingsSamples, settingsHold, 3000, areSettingsWithoutMistakes},
            {"yaml", yamlSamples, yamlHolds, 500, isYamlOfSomeReader},
            {"history", historySamples, historyHolds, 5000}};
}

} // namespace batchscope::test
