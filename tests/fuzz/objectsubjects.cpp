#include "models/admission/wording.h"
#include "models/analysis/jobdetail.h"
#include "models/items/csv.h"
#include "models/items/tables.h"
#include "models/moments/momenttracker.h"
#include "models/moments/pastanalysis.h"
#include "models/schedulers/schedulerlist.h"
#include "models/simulation/forecasting.h"
#include "tests/fixtures/playedcluster.h"
#include "tests/fixtures/restlesscluster.h"
#include "tests/fuzz/subjects.h"

namespace batchscope::test {

namespace {

/// Each line has a kind, a space, and an object as JSON.
QByteArrayList clusterSamples()
{
    QByteArrayList samples;
    BuiltCluster::observer = [&samples](const QString &kind, const QJsonObject &object) {
        samples.last() += kind.toUtf8() + ' ' + toBytes(object) + '\n';
    };
    for (quint32 seed = 1; seed <= 20; ++seed) {
        samples.append(QByteArray());
        RestlessCluster cluster(seed);
        for (int step = 0; step < 40; ++step)
            cluster.step();
    }
    BuiltCluster::observer = {};
    return samples;
}

QSet<Uid> uidsOfJobsIn(const Analysis &analysis)
{
    QSet<Uid> uids;
    for (const JobRow &job : analysis.jobs.rows)
        uids.insert(job.record->uid);
    return uids;
}

/// The pages can show the objects, the schedulers can be played on them, and history gives each job back.
bool clusterHolds(const QByteArray &bytes)
{
    BuiltCluster cluster;
    for (const QByteArray &line : bytes.split('\n')) {
        const QString kind = QString::fromUtf8(line.left(line.indexOf(' ')));
        if (const QJsonDocument object = QJsonDocument::fromJson(line.mid(line.indexOf(' ') + 1));
            object.isObject() && BuiltCluster::knows(kind) &&
            JsonParser().parse(viewOf(toBytes(object.object()))))
            cluster.add(kind, object.object());
    }
    const AnalysisPtr live = cluster.analyse();
    for (const Table &table :
         {jobsTable(*live, live->jobs.rows), queuesTable(*live, live->queues.rows),
          nodesPageTable(*live, live->nodes.rows), findingsTable(*live, live->findings.rows)})
        Sheet::of(table).toCsv();
    const JobIndex jobs(cluster.snapshot());
    for (const JobRow &job : live->jobs.rows) {
        detailOf(cluster.snapshot(), jobs, job.record->uid, live->at);
        if (job.waiting && describe(*job.waiting).isEmpty())
            return false;
    }
    forecast(jobs, {}, live->at);

    RecordedMoment moment{.at = live->at};
    for (const QByteArray &block : MomentTracker().take(*live, live->at, false).blocks)
        moment.parts.apply(block, 0);
    return uidsOfJobsIn(analysisOf(moment, {}, {})) == uidsOfJobsIn(*live) &&
           playWhatIf({.snapshot = cluster.snapshot(), .markReaders = allMarkReaders()}, {}, live->at)
               .has_value();
}

QByteArrayList manifestSamples()
{
    const QByteArray metadata =
        "metadata: {name: new, namespace: a, labels: {kueue.x-k8s.io/queue-name: main}}\n";
    const QByteArray pod = "{spec: {priorityClassName: high, containers: [{name: main, resources: {limits: "
                           "{cpu: 2, memory: 4Gi, nvidia.com/gpu: 1}}}]}}";
    const QByteArray priority = "apiVersion: scheduling.k8s.io/v1\nkind: PriorityClass\n"
                                "metadata: {name: high}\nvalue: 100\n---\n";
    const auto manifest = [&](const QByteArray &version, const QByteArray &kind,
                              QByteArray spec) -> QByteArray {
        return priority + "apiVersion: " + version + "\nkind: " + kind + '\n' + metadata +
               "spec: " + spec.replace("POD", pod) + '\n';
    };
    return {
        manifest("batch/v1", "Job",
                 "{parallelism: 2, completions: 4, activeDeadlineSeconds: 60, template: POD}"),
        manifest(
            "jobset.x-k8s.io/v1alpha2", "JobSet",
            "{replicatedJobs: [{name: a, replicas: 2, template: {spec: {parallelism: 2, template: POD}}}]}"),
        manifest("kubeflow.org/v1", "PyTorchJob",
                 "{pytorchReplicaSpecs: {Worker: {replicas: 3, template: POD}}}"),
        manifest("batch.volcano.sh/v1alpha1", "Job",
                 "{minAvailable: 2, tasks: [{replicas: 2, template: POD}]}"),
        manifest("ray.io/v1", "RayCluster",
                 "{headGroupSpec: {template: POD}, workerGroupSpecs: [{replicas: 2, minReplicas: 1, "
                 "maxReplicas: 4, numOfHosts: 2, template: POD}]}"),
        manifest(
            "sparkoperator.k8s.io/v1beta2", "SparkApplication",
            "{driver: {cores: 1, memory: 512m, memoryOverhead: 1g}, executor: {instances: 2, gpu: {name: "
            "nvidia.com/gpu, quantity: 1}}, sparkConf: {spark.executor.memory: 2g, "
            "spark.executor.cores: '2', spark.kubernetes.memoryOverheadFactor: '0.2'}}")};
}

Result<WhatIfOutcome> playManifest(const QByteArray &bytes)
{
    static const WhatIfInput input = [] {
        PlayedCluster cluster;
        cluster.addGpuNodes(2);
        cluster.addQueue({.spec = "preemption: {withinClusterQueue: LowerPriority}"});
        cluster.addRunning({.name = "old", .gpus = 6});
        return cluster.input();
    }();
    const Result<SubmitJobs> change = SubmitJobs::read(scratchFile("manifest.yaml", bytes));
    return change ? playWhatIf(input, {*change}, systemNow()) : fail(change.error());
}

bool isManifestPlayed(const QByteArray &bytes)
{
    return playManifest(bytes).has_value();
}

/// A manifest for `whatif --submit` is played, or refused with a reason.
bool manifestHolds(const QByteArray &bytes)
{
    return !errorOf(playManifest(bytes)).isEmpty();
}

} // namespace

std::vector<FuzzSubject> subjectsOfObjects()
{
    return {{"objects", clusterSamples, clusterHolds, 300},
            {"manifests", manifestSamples, manifestHolds, 1000, isManifestPlayed}};
}

} // namespace batchscope::test
