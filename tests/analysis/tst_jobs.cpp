#include "models/readers/configlocation.h"
#include "tests/fixtures/builtcluster.h"
#include "tests/fixtures/followed.h"

using namespace batchscope;
using namespace batchscope::test;

namespace {

constexpr auto queueLabel = "labels: {kueue.x-k8s.io/queue-name: main}";

QString ownedByJob(const QString &uid = "a/job")
{
    return ownedBy("batch/v1", "Job", uid);
}

QJsonObject runningPod(const QString &name, const QString &metadata)
{
    return object(name, podSpec("nvidia.com/gpu: 4", "nodeName: n1") + ", status: {phase: Running}",
                  metadata);
}

IntegrationRow integration(const AnalysisPtr &analysis, const QString &name)
{
    const auto found = std::ranges::find(analysis->integrations.rows, name, &IntegrationRow::name);
    return found == analysis->integrations.rows.end() ? IntegrationRow() : *found;
}

} // namespace

class TestJobs : public QObject
{
    Q_OBJECT

private slots:
    void ownState_data()
    {
        QTest::addColumn<QString>("kind");
        QTest::addColumn<QString>("fields");
        QTest::addColumn<QString>("state");
        const auto row = [](const char *kind, const QString &fields, const char *state) {
            QTest::addRow("%s {%s}", kind, qPrintable(fields)) << kind << fields << state;
        };
        row("Job", "status: {active: 2}", "pending");
        row("Job", "status: {active: 2, ready: 1}", "running");
        row("Job", "spec: {suspend: true}", "suspended");
        row("Job", "spec: {suspend: true}, " + conditions({"Complete"}), "succeeded");
        row("Job", conditions({"Failed"}), "failed");
        row("Job", "status: {conditions: [{type: Failed, status: 'False'}]}", "pending");
        row("Job", "status: {conditions: oops}", "unknown");
        row("Job", "spec: {suspend: 'yes'}", "unknown");
        for (const char *kind :
             {"PyTorchJob", "TFJob", "XGBoostJob", "PaddleJob", "JAXJob", "MXJob", "MPIJob"}) {
            row(kind, {}, "pending");
            row(kind, conditions({"Created", "Running"}), "running");
            row(kind, conditions({"Restarting"}), "restarting");
            row(kind, conditions({"Restarting", "Succeeded"}), "succeeded");
            row(kind, conditions({"Succeeded", "Failed"}), "failed");
            row(kind, "spec: {runPolicy: {suspend: true}}, " + conditions({"Running"}), "suspended");
        }
        row("JobSet", "status: {replicatedJobsStatus: [{active: 1, ready: 0}]}", "pending");
        row("JobSet", "status: {replicatedJobsStatus: [{ready: 0}, {ready: 1}]}", "running");
        row("JobSet", conditions({"Completed"}), "succeeded");
        row("JobSet", conditions({"Failed"}), "failed");
        row("TrainJob", conditions({"Complete"}), "succeeded");
        row("TrainJob", "status: {jobsStatus: [{ready: 1}]}", "running");
        row("RayJob", "status: {jobDeploymentStatus: Initializing}", "pending");
        row("RayJob", "status: {jobDeploymentStatus: Running}", "running");
        row("RayJob", "status: {jobDeploymentStatus: Retrying}", "restarting");
        row("RayJob", "status: {jobDeploymentStatus: Complete, jobStatus: SUCCEEDED}", "succeeded");
        row("RayJob", "status: {jobDeploymentStatus: Complete, jobStatus: STOPPED}", "failed");
        row("RayCluster", "status: {state: ready}", "running");
        row("RayService", conditions({"Ready"}), "running");
        row("AppWrapper", "status: {phase: Succeeded}", "succeeded");
        row("AppWrapper", "status: {phase: Resetting}", "restarting");
        row("AppWrapper", "status: {phase: Failed}", "failed");
        row("AppWrapper", conditions({"PodsReady"}), "running");
        for (const char *kind :
             {"JobSet", "TrainJob", "RayJob", "RayCluster", "AppWrapper", "SparkApplication"}) {
            row(kind, {}, "pending");
            row(kind, "spec: {suspend: true}", "suspended");
        }
        row("TrainJob", conditions({"Failed"}), "failed");
        row("RayService", "spec: {rayClusterConfig: {suspend: true}}", "suspended");
        row("SparkApplication", "status: {applicationState: {state: RUNNING}}", "running");
        row("SparkApplication", "status: {applicationState: {state: PENDING_RERUN}}", "restarting");
        row("SparkApplication", "status: {applicationState: {state: COMPLETED}}", "succeeded");
        row("SparkApplication", "status: {applicationState: {state: SUBMISSION_FAILED}}", "failed");
        const auto spark = [&](const QString &state, const QString &policy, const char *expected) {
            row("SparkApplication",
                u"spec: {restartPolicy: {%1}}, status: {applicationState: {state: %2}, submissionAttempts: 2, executionAttempts: 3}"_s
                    .arg(policy, state),
                expected);
        };
        spark("SUBMISSION_FAILED", "type: OnFailure, onSubmissionFailureRetries: 2", "restarting");
        spark("SUBMISSION_FAILED", "type: OnFailure, onSubmissionFailureRetries: 1", "failed");
        spark("SUBMISSION_FAILED", "type: OnFailure, onFailureRetries: 9", "failed");
        spark("SUBMISSION_FAILED", "type: Always", "restarting");
        spark("FAILING", "type: OnFailure, onFailureRetries: 3", "restarting");
        spark("FAILING", "type: OnFailure, onFailureRetries: 2", "failed");
        spark("FAILED", "type: Always", "failed");
        row("Job", conditions({"FailureTarget"}), "failed");
        row("Job", conditions({"SuccessCriteriaMet"}), "succeeded");
        row("Job", "status: {failed: 1}", "restarting");
        row("JobSet", conditions({"RestartingJobSet"}), "restarting");
        row("RayService", "spec: {suspend: true}", "suspended");
        row("RayService",
            "status: {conditions: [{type: A}, {type: Ready, status: 'False', reason: InitializingTimeout}]}",
            "failed");
        row("LeaderWorkerSet", "spec: {replicas: 0}", "suspended");
        row("LeaderWorkerSet", "status: {readyReplicas: 0}", "pending");
        row("LeaderWorkerSet", "status: {readyReplicas: 1}", "running");
        row("Volcano Job", "status: {state: {phase: Restarting}}", "restarting");
        row("Volcano Job", "status: {state: {phase: Completing}}", "running");
        row("Volcano Job", "status: {state: {phase: Aborted}}", "suspended");
        row("Volcano Job", "status: {state: {phase: Terminated}}", "failed");
        row("Volcano Job", "status: {state: {phase: Completed}, conditions: [{status: Running}]}",
            "succeeded");
    }

    void ownState()
    {
        QFETCH(QString, kind);
        QFETCH(QString, fields);
        BuiltCluster cluster;
        cluster.add(kind, object("a/job", fields));
        QTEST(keyOf(cluster.analyse()->jobs.rows[0].state), "state");
    }

    void aHeldJobWithAWorkload_data()
    {
        QTest::addColumn<QString>("workload");
        QTest::addColumn<QString>("state");
        QTest::newRow("untried") << "" << "queued";
        QTest::newRow("waits for checks") << conditions({"QuotaReserved"}) << "queued";
        QTest::newRow("evicted") << conditions({"Evicted", "Requeued"}) << "queued";
        QTest::newRow("about to be released") << conditions({"QuotaReserved", "Admitted"}) << "pending";
        QTest::newRow("deactivated") << "spec: {active: false}" << "suspended";
        QTest::newRow("unreadable") << "status: 3" << "unknown";
    }

    void aHeldJobWithAWorkload()
    {
        QFETCH(QString, workload);
        BuiltCluster cluster;
        cluster.add("Job", object("a/job", "spec: {suspend: true}", queueLabel));
        cluster.add("Workload", object("a/replaced", conditions({"Admitted", "Finished"}), ownedByJob()));
        cluster.add("Workload", object("a/workload", workload, ownedByJob()));
        QTEST(keyOf(cluster.analyse()->jobs.rows[0].state), "state");
    }

    void aHeldJobWithoutAWorkload()
    {
        BuiltCluster cluster;
        cluster.add("Job", object("a/labelled", "spec: {suspend: true}", queueLabel));
        cluster.add("Job", object("a/plain", "spec: {suspend: true}"));
        QCOMPARE(describeJobs(*cluster.analyse()),
                 (QStringList{"a/labelled suspended", "a/plain suspended"}));
        cluster.withhold(kueue::info.entrySource);
        QCOMPARE(describeJobs(*cluster.analyse()), (QStringList{"a/labelled unknown", "a/plain suspended"}));
        QVERIFY(!integration(cluster.analyse(), "batch/job").unmanagedJobs);
        cluster.withhold(kueue::info.entrySource, SourceState::Absent);
        QCOMPARE(describeJobs(*cluster.analyse()),
                 (QStringList{"a/labelled suspended", "a/plain suspended"}));
        QCOMPARE(integration(cluster.analyse(), "batch/job").unmanagedJobs, 2);
    }

    void aPodGroupQueuesItsJob()
    {
        BuiltCluster cluster;
        cluster.add("Volcano Job", object("a/job"));
        for (const auto &[phase, job] :
             {std::pair("Pending", "a/job queued"), std::pair("Inqueue", "a/job pending")}) {
            cluster.add("PodGroup", object("a/group", u"status: {phase: %1}"_s.arg(phase),
                                           ownedBy("batch.volcano.sh/v1alpha1", "Job", "a/job")));
            QCOMPARE(describeJobs(*cluster.analyse()), QStringList{job});
        }
    }

    void aFamilyCountsOnceAtItsTop()
    {
        BuiltCluster cluster;
        cluster.add("TrainJob", object("a/train"));
        cluster.add("JobSet", object("a/set",
                                     "spec: {replicatedJobs: [{replicas: 3, template: {spec: {template: {" +
                                         podSpec("nvidia.com/gpu: 4") + "}}}}]}",
                                     ownedBy("trainer.kubeflow.org/v1alpha1", "TrainJob", "a/train")));
        cluster.add("Job", object("a/job", {}, ownedBy("jobset.x-k8s.io/v1alpha2", "JobSet", "a/set")));
        cluster.add("Pod", runningPod("a/pod", ownedByJob()));
        cluster.add("Job", object("a/nightly", {}, ownedBy("batch/v1", "CronJob", "a/cron")));

        const AnalysisPtr analysis = cluster.analyse();
        QCOMPARE(describeJobs(*analysis), (QStringList{"a/nightly pending", "a/train running"}));
        const JobRow train = *std::ranges::find(analysis->jobs.rows, JobState::Running, &JobRow::state);
        QCOMPARE(train.gpusAsked, 12);
        QCOMPARE(train.gpusHeld, 4);
    }

    void aJobUnderAnOwnerThatIsNoJobIsTopLevel()
    {
        BuiltCluster cluster;
        cluster.add("StatefulSet", object("a/launcher"));
        cluster.add("Pod", runningPod("a/launcher-0", ownedBy("apps/v1", "StatefulSet", "a/launcher")));
        cluster.add("Job", object("a/direct", {}, ownedBy("apps/v1", "StatefulSet", "a/launcher")));
        cluster.add("Job", object("a/by-pod", {}, ownedBy("v1", "Pod", "a/launcher-0")));
        QCOMPARE(describeJobs(*cluster.analyse()), (QStringList{"a/by-pod pending", "a/direct pending"}));
        cluster.add("StatefulSet", object("a/launcher", {}, queueLabel));
        QCOMPARE(describeJobs(*cluster.analyse()), QStringList{"a/launcher running"});
    }

    void aLastFailureIsNoRestart_data()
    {
        QTest::addColumn<QString>("kind");
        QTest::addColumn<QString>("fields");
        QTest::addColumn<qint64>("restarts");
        const auto row = [](const char *kind, const char *fields, qint64 restarts) {
            QTest::addRow("%s {%s}", kind, fields) << kind << fields << restarts;
        };
        row("Volcano Job", "spec: {maxRetry: 2}, status: {retryCount: 2, state: {phase: Restarting}}", 1);
        row("Volcano Job", "status: {retryCount: 3, state: {phase: Failed}}", 2);
        row("Volcano Job", "status: {retryCount: 1, state: {phase: Failed}}", 1);
        row("Job", "spec: {backoffLimit: 0}, status: {failed: 8}", 0);
        row("Job", "status: {failed: 3, conditions: [{type: FailureTarget, status: 'True'}]}", 2);
        row("RayJob", "spec: {backoffLimit: 1}, status: {failed: 2}", 1);
        row("SparkApplication", "status: {executionAttempts: 3}", 2);
    }

    void aLastFailureIsNoRestart()
    {
        QFETCH(QString, kind);
        QFETCH(QString, fields);
        BuiltCluster cluster;
        cluster.add(kind, object("a/job", fields));
        QTEST(cluster.analyse()->jobs.rows[0].record->restarts, "restarts");
    }

    void orphansCountAndCyclesAreUnknown()
    {
        BuiltCluster cluster;
        cluster.add("Job", object("a/orphan", {}, ownedBy("jobset.x-k8s.io/v1alpha2", "JobSet", "a/gone")));
        cluster.add("Job", object("a/hen", {}, ownedByJob("a/egg")));
        cluster.add("Job", object("a/egg", {}, ownedByJob("a/hen")));
        QCOMPARE(describeJobs(*cluster.analyse()),
                 (QStringList{"a/egg unknown", "a/hen unknown", "a/orphan pending"}));
        cluster.withhold("jobsets.jobset.x-k8s.io", SourceState::Loading);
        QCOMPARE(cluster.analyse()->jobs.rows.size(), 2U);
    }

    void podsJoinByOwnerElseByLabel()
    {
        BuiltCluster cluster;
        cluster.add("PyTorchJob", object("a/labelled"));
        cluster.add("PyTorchJob", object("b/labelled"));
        cluster.add("Pod", runningPod("a/p1", "labels: {training.kubeflow.org/job-name: labelled}"));
        cluster.add("RayJob", object("a/ray", "status: {rayClusterName: ray-x1}"));
        cluster.add("Pod", runningPod("a/p2", "labels: {ray.io/cluster: ray-x1}, " +
                                                  ownedBy("ray.io/v1", "RayCluster", "unread")));
        cluster.add("Job", object("a/recreated"));
        cluster.add("Pod", runningPod("a/p3", "labels: {batch.kubernetes.io/job-name: recreated}, " +
                                                  ownedByJob("earlier")));
        QCOMPARE(describeJobs(*cluster.analyse()),
                 (QStringList{"a/labelled running", "a/ray running", "a/recreated pending",
                              "b/labelled pending"}));
    }

    void whatCannotBeReadIsNotZero()
    {
        BuiltCluster cluster;
        cluster.add("Job", object("a/job"));
        cluster.add("Job", object("b/job"));
        QCOMPARE(cluster.analyse()->frameworks.coverage, Coverage::All);
        QCOMPARE(cluster.analyse({"b"})->jobTotals.total(), 1);

        cluster.narrow("jobs.batch", {"a", "b"});
        QCOMPARE(cluster.analyse()->frameworks.coverage, Coverage::Some);
        QCOMPARE(cluster.analyse({"a"})->frameworks.coverage, Coverage::All);
        cluster.withhold("rayjobs.ray.io");
        cluster.withhold(sources::pods);
        const AnalysisPtr analysis = cluster.analyse({"a"});
        QCOMPARE(analysis->frameworks.coverage, Coverage::Some);
        QCOMPARE(analysis->frameworks.rows.back().framework->name, "RayJob");
        QVERIFY(!analysis->frameworks.rows.back().jobs);
        QVERIFY(!analysis->frameworks.rows.front().gpusHeld);
    }

    void integrationsKeepEnabledInstalledAndUsedApart()
    {
        BuiltCluster cluster;
        cluster.stateOf(kueue::info).integrations =
            Integrations{{"batch/job", "ray.io/rayjob", "example.com/later"}};
        cluster.snapshot().installed[frameworkNamed("RayJob").index] = false;
        cluster.add("Job", object("a/job", conditions({"Complete"})));
        cluster.add("Job", object("a/bypasses"));
        cluster.add("Workload", object("a/workload", conditions({"Finished"}), ownedByJob()));

        const auto facts = [&](const char *name) {
            const IntegrationRow row = integration(cluster.analyse(), name);
            return std::tuple(row.enabled, row.installed, row.managedJobs, row.unmanagedJobs);
        };
        QVERIFY(facts("batch/job") == std::tuple(true, true, 1, 1));
        QVERIFY(facts("ray.io/rayjob") == std::tuple(true, false, 0, 0));
        QVERIFY(facts("kubeflow.org/tfjob") == std::tuple(false, true, 0, 0));
        QVERIFY(facts("example.com/later") == std::tuple(true, std::nullopt, std::nullopt, std::nullopt));
        cluster.withhold(kueue::info.configurationSource);
        QVERIFY(facts("batch/job") == std::tuple(std::nullopt, true, 1, 1));
        cluster.withhold(kueue::info.configurationSource, SourceState::Absent);
        QVERIFY(facts("batch/job") == std::tuple(false, true, 1, 1));
    }

    void kueuesConfigurationIsFollowedThroughItsMount_data()
    {
        QTest::addColumn<QString>("container");
        QTest::addColumn<QString>("place");
        QTest::newRow("subPath")
            << "args: [--config=/c.yaml], volumeMounts: [{name: v, mountPath: /c.yaml, subPath: key.yaml}]"
            << "map/key.yaml";
        QTest::newRow("folder") << "command: [/m, -config, etc/k/c.yaml], volumeMounts: [{name: v, "
                                   "mountPath: /etc/k/}, {name: x, mountPath: /etc}]"
                                << "map/c.yaml";
        QTest::newRow("items") << "args: [--config=/k/renamed], volumeMounts: [{name: v, mountPath: /k}]"
                               << "map/original";
        QTest::newRow("no flag") << "args: [--v=2]" << "/";
        QTest::newRow("in the image") << "args: [--config=/c.yaml]" << "error";
    }

    void kueuesConfigurationIsFollowedThroughItsMount()
    {
        QFETCH(QString, container);
        const QString spec =
            u"spec: {template: {spec: {containers: [{name: proxy}, {name: manager, %1}], "
            "volumes: [{name: v, configMap: {name: map, items: [{key: original, path: renamed}]}}]}}}"_s;
        JsonParser parser;
        const Result<ConfigLocation> location =
            locateConfig(*parser.parse(viewOf(toBytes(object("k/kueue", spec.arg(container))))), "config");
        QTEST(location ? location->configMap + '/' + location->key : u"error"_s, "place");
    }

    void kueuesList()
    {
        QCOMPARE(parseKueueConfig("integrations:\n  frameworks:\n  # - pod\n  - ray.io/rayjob\n")
                     ->integrations.frameworks,
                 QStringList{"ray.io/rayjob"});
        QCOMPARE(parseKueueConfig("kind: Configuration")->integrations.frameworks, QStringList{"batch/job"});
        QVERIFY(!parseKueueConfig("integrations: {frameworks: all}"));
    }

    void aSumIsRightOrUnknown()
    {
        BuiltCluster cluster;
        cluster.add("Node", object("n1", "status: {allocatable: {cpu: 64, nvidia.com/gpu: 8}}"));
        cluster.add("Node", object("n2", "status: {allocatable: {cpu: 64}}"));
        for (const QString name : {"a/one", "a/two"}) {
            cluster.add("Job", object(name));
            cluster.add("Pod",
                        object(name + "-0", podSpec("nvidia.com/gpu: '4611686018427387904'", "nodeName: n1"),
                               ownedByJob(name)));
            cluster.add("Pod", object(name + "-1", podSpec("cpu: '4611686018427387904'", "nodeName: n2")));
            cluster.add("ClusterQueue",
                        object(name.mid(2),
                               "spec: {resourceGroups: [{flavors: [{name: any, resources: "
                               "[{name: nvidia.com/gpu, nominalQuota: '9223372036854775807'}]}]}]}"));
        }
        const AnalysisPtr analysis = cluster.analyse();
        QCOMPARE(analysis->frameworks.rows.at(0).gpusHeld, std::nullopt);
        QCOMPARE(analysis->nodes.rows.at(0).gpu.requested, std::nullopt);
        QCOMPARE(analysis->nodes.rows.at(1).cpu.requested, 0x1p63);
        QCOMPARE(analysis->flavors.at(0).quota, std::nullopt);
    }

    void aMistakeInACatalogueHasItsLine()
    {
        VERIFY_CONTAINS(errorOf(Catalogue::parse("version: 1\nframeworks:\n- name: A\n  plural: as\n  "
                                                 "states:\n  - {state: done, condition: X}\n")),
                        "line 6: \"done\" is not a state");
    }
};

BATCHSCOPE_TEST_MAIN(TestJobs)
#include "tst_jobs.moc"
