#include "tests/fixtures/waitingcluster.h"

using namespace batchscope;
using namespace batchscope::test;

namespace {

/// Memory is in MiB.
QString requestsOf(const JobRow &job)
{
    if (!job.requests)
        return "unknown";
    QStringList parts;
    for (const auto &[name, amount] : *job.requests) {
        const double number = amount.approximately() / (name.isInBytes() ? 1024 * 1024 : 1);
        if (number != 0)
            parts.append(u"%1=%2"_s.arg(name.text()).arg(number));
    }
    return parts.join(' ').replace("nvidia.com/gpu", "GPU");
}

QString trainerStep(const QString &name)
{
    return "{name: " + name +
           ", template: {metadata: {labels: {trainer.kubeflow.org/trainjob-ancestor-step: trainer}}, "
           "spec: {template: {spec: {containers: [{name: node, resources: {limits: {cpu: 2, GPU: 1}}}]}}}}}";
}

QString runtimeOf(const QString &policy, const QString &steps)
{
    return u"spec: {mlPolicy: {%1}, template: {spec: {replicatedJobs: [%2]}}}"_s.arg(policy, steps);
}

} // namespace

class TestSizes : public QObject
{
    Q_OBJECT

private slots:
    void aJobAsksForWhatItsOperatorWouldMake_data()
    {
        QTest::addColumn<QString>("kind");
        QTest::addColumn<QString>("spec");
        QTest::addColumn<QString>("requests");
        const auto row = [](const char *kind, QString spec, const char *requests) {
            QTest::addRow("%s {%s}", kind, qPrintable(spec))
                << kind << spec.replace("POD", "template: {" + podSpec("cpu: 1, GPU: 2") + '}') << requests;
        };
        row("Job", "POD", "cpu=1 GPU=2");
        row("Job", "POD, parallelism: 8, completions: 3", "cpu=3 GPU=6");
        row("Job", "parallelism: 2, template: {" + podSpec("rdma/hca: 1, nvidia.com/mig-1g.5gb: 3") + '}',
            "nvidia.com/mig-1g.5gb=6 rdma/hca=2");
        row("Job",
            "template: {spec: {resources: {limits: {cpu: 4, memory: 1Gi}}, containers: [{resources: "
            "{requests: {cpu: 1}}}]}}",
            "cpu=1 memory=1024");
        row("Job", "template: {" + podSpec("amd.com/gpu: lots") + '}', "unknown");
        row("Job", "POD, parallelism: 9000000000000000000", "unknown");
        row("JobSet",
            "replicatedJobs: [{replicas: 2, template: {spec: {parallelism: 3, POD}}}, {template: {spec: "
            "{POD}}}]",
            "cpu=7 GPU=14");
        row("PyTorchJob", "pytorchReplicaSpecs: {Master: {POD}, Worker: {replicas: 3, POD}}", "cpu=4 GPU=8");
        row("PyTorchJob", "", "unknown");
        row("MPIJob", "mpiReplicaSpecs: {Launcher: {POD}, Worker: {POD}}", "cpu=1 GPU=2");
        row("LeaderWorkerSet",
            "replicas: 2, leaderWorkerTemplate: {size: 3, workerTemplate: {" + podSpec("GPU: 2") + "}}",
            "GPU=12");
        row("Volcano Job", "tasks: [{replicas: 4, POD}]", "cpu=4 GPU=8");

        row("RayCluster", "headGroupSpec: {POD}, workerGroupSpecs: [{replicas: 0, minReplicas: 3, POD}]",
            "cpu=4 GPU=8");
        row("RayCluster",
            "headGroupSpec: {POD}, workerGroupSpecs: [{replicas: 9, maxReplicas: 2, numOfHosts: 3, POD}]",
            "cpu=7 GPU=14");
        row("RayCluster", "headGroupSpec: {POD}, workerGroupSpecs: [{replicas: 9, suspend: true, POD}]",
            "cpu=1 GPU=2");
        row("RayService", "rayClusterConfig: {enableInTreeAutoscaling: true, headGroupSpec: {POD}}",
            "cpu=1.5 memory=512 GPU=2");
        row("RayJob", "rayClusterSpec: {headGroupSpec: {POD}}", "cpu=1.5 memory=200 GPU=2");
        row("RayJob", "submissionMode: HTTPMode, rayClusterSpec: {headGroupSpec: {POD}}", "cpu=1 GPU=2");
        row("RayJob", "clusterSelector: {ray.io/cluster: shared}", "cpu=0.5 memory=200");

        const char *spark = "SparkApplication";
        row(spark, "type: Scala, driver: {memory: 512m}, executor: {instances: 2, cores: 3, memory: 8g}",
            "cpu=7 memory=18918");
        row(spark, "type: Python, driver: {coreRequest: 500m, cores: 4}, executor: {instances: 0}",
            "cpu=0.5 memory=1433");
        row(spark, "driver: {}, executor: {instances: 3, gpu: {name: amd.com/gpu, quantity: 2}}",
            "amd.com/gpu=6 cpu=4 memory=5632");
        row(spark, "driver: {}, executor: {instances: 1, gpu: {quantity: 2}}", "cpu=2 memory=2816");
        row(spark,
            "driver: {}, sparkConf: {spark.executor.instances: '4', spark.executor.memory: 2G, "
            "spark.executor.memoryOverhead: '100', "
            "spark.executor.resource.gpu.amount: '2', spark.executor.resource.gpu.vendor: nvidia.com}",
            "cpu=5 memory=10000 GPU=8");
        row(spark, "driver: {}, executor: {instances: 1}, sparkConf: {spark.executor.instances: '4'}",
            "cpu=2 memory=2816");
        row(spark,
            "driver: {}, executor: {instances: 1}, dynamicAllocation: {enabled: true, initialExecutors: 5, "
            "minExecutors: 2}",
            "cpu=6 memory=8448");
        row(spark,
            "driver: {}, executor: {instances: 1}, dynamicAllocation: {minExecutors: 9}, "
            "sparkConf: {spark.dynamicAllocation.enabled: 'true', spark.dynamicAllocation.minExecutors: '3'}",
            "cpu=4 memory=5632");
        row(spark, "driver: {sidecars: [{resources: {requests: {cpu: 2}}}], POD}, executor: {instances: 0}",
            "cpu=3 memory=1408 GPU=2");
        row(spark, "driver: {memory: 1.5g}", "unknown");
        row(spark, "driver: {}, sparkConf: {spark.kubernetes.executor.podTemplateFile: gpu.yaml}", "unknown");
        row(spark, "driver: {}, sparkConf: {spark.executor.resource.gpu.amount: '2'}", "unknown");

        row("AppWrapper",
            "components: [{template: {apiVersion: batch/v1, kind: Job, spec: {parallelism: 2, POD}}}, "
            "{template: {kind: Service}}]",
            "cpu=2 GPU=4");
        row("AppWrapper",
            "components: [{template: {kind: Other, spec: {roles: [{}, {POD}]}}, "
            "podSets: [{replicas: 3, path: 'template.spec.roles[1].template'}]}]",
            "cpu=3 GPU=6");
        row("AppWrapper", "components: [{template: {kind: Other}, podSets: [{path: template.spec.gone}]}]",
            "unknown");
    }

    void aJobAsksForWhatItsOperatorWouldMake()
    {
        QFETCH(QString, kind);
        QFETCH(QString, spec);
        WaitingCluster cluster;
        cluster.put(kind, "a/job", "spec: {" + spec + '}');
        const JobRow job = cluster.job();
        QTEST(requestsOf(job), "requests");
        QCOMPARE(job.problem().isEmpty(), job.requests.has_value());
        QCOMPARE(job.gpusAsked, job.requests ? std::optional(job.requests->gpus().units()) : std::nullopt);
    }

    void aTrainJobIsSizedByItsRuntime()
    {
        WaitingCluster cluster;
        cluster.put("TrainJob", "a/job",
                    "spec: {runtimeRef: {name: torch}, trainer: {resourcesPerNode: {limits: {GPU: 8}}}}");
        QCOMPARE(cluster.job().gpusAsked, std::nullopt);
        VERIFY_CONTAINS(cluster.job().problem(), "runtime \"torch\"");
        cluster.put("TrainingRuntime", "a/torch", runtimeOf("numNodes: 9", trainerStep("node")));
        QCOMPARE(requestsOf(cluster.job()), "unknown");
        cluster.put("ClusterTrainingRuntime", "torch", runtimeOf("numNodes: 4", trainerStep("node")));
        QCOMPARE(requestsOf(cluster.job()), "cpu=8 GPU=32");

        cluster.put("TrainJob", "a/job", "spec: {runtimeRef: {name: torch, kind: TrainingRuntime}}");
        QCOMPARE(requestsOf(cluster.job()), "cpu=18 GPU=9");
    }

    void underMpiTheLauncherMayBeOneOfTheNodes()
    {
        WaitingCluster cluster;
        const QString workers =
            "{name: node, template: {spec: {template: {spec: {containers: [{name: node}]}}}}}";
        cluster.put("ClusterTrainingRuntime", "mpi",
                    runtimeOf("numNodes: 1, mpi: {runLauncherAsNode: true}",
                              trainerStep("launcher") + ", " + workers));
        cluster.put(
            "TrainJob", "a/job",
            "spec: {runtimeRef: {name: mpi}, trainer: {numNodes: 4, resourcesPerNode: {limits: {GPU: 8}}}}");
        QCOMPARE(requestsOf(cluster.job()), "cpu=2 GPU=32");
    }

    void withoutItsRuntimeATrainJobTellsOnlyItsGpus()
    {
        WaitingCluster cluster;
        cluster.put("TrainJob", "a/job",
                    "spec: {trainer: {numNodes: 4, resourcesPerNode: {limits: {GPU: 2}}}}");
        QCOMPARE(cluster.job().gpusAsked, 8);
        QCOMPARE(requestsOf(cluster.job()), "unknown");
    }

    void aFinishedJobStillTellsWhatItAskedFor()
    {
        WaitingCluster cluster;
        cluster.addJob("job", {3, "cpu: 2"}, "conditions: [{type: Complete, status: 'True'}]");
        QCOMPARE(requestsOf(cluster.job()), "cpu=6");
    }
};

QTEST_GUILESS_MAIN(TestSizes)
#include "tst_sizes.moc"
