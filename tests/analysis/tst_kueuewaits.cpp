#include "models/analysis/checklist.h"
#include "tests/fixtures/waitingcluster.h"

using namespace batchscope;
using namespace batchscope::test;

namespace {

QString admitted(const QString &queue, int gpus)
{
    return u"conditions: [{type: QuotaReserved, status: 'True'}, {type: Admitted, status: 'True'}], "
           u"admission: {clusterQueue: %1, "
           "podSetAssignments: [{flavors: {GPU: h100}, resourceUsage: {GPU: %2}}]}"_s.arg(queue)
               .arg(gpus);
}

} // namespace

class TestKueueWaits : public QObject
{
    Q_OBJECT

    std::optional<WaitingCluster> m_cluster;

private slots:
    void init()
    {
        m_cluster.emplace();
        m_cluster->addNode("n1", "GPU: 8, rdma/hca: 4", {}, "model: h100");
        m_cluster->addNode("n2", "GPU: 4", {}, "model: a100");
    }

    void quotaIsCountedFlavorByFlavor_data()
    {
        QTest::addColumn<QString>("flavors");
        QTest::addColumn<QString>("used");
        QTest::addColumn<QList<Pods>>("pods");
        QTest::addColumn<QString>("verdict");
        const auto row = [](const char *name, const char *flavors, const char *used, const QList<Pods> &pods,
                            const char *verdict) {
            QTest::newRow(name) << flavors << used << pods << verdict;
        };
        const char *two = "[{h100: {cpu: 20, GPU: 8}}, {a100: {cpu: 20, GPU: 6}}]";
        row("all is free", two, "{}", {{2, "GPU: 4"}}, "queued quota: other");
        row("cores are short", two, "{h100: {cpu: 15}, a100: {cpu: 18}}", {{1, "cpu: 8, GPU: 1"}},
            "queued quota: insufficient-quota cpu 8/5");
        row("both are short", "[{h100: {cpu: 20, GPU: 8}}]", "{h100: {cpu: 15, GPU: 7}}",
            {{2, "cpu: 4, GPU: 1"}}, "queued quota: insufficient-quota GPU 2/1, insufficient-quota cpu 8/5");
        row("flavors do not add up", two, "{}", {{3, "GPU: 4"}},
            "queued configuration: exceeds-quota GPU 12/8");
        row("each pod set has a flavor", two, "{}", {{2, "GPU: 4"}, {1, "GPU: 4"}}, "queued quota: other");
        row("the first flavor is not the only way", two, "{}", {{1, "GPU: 4"}, {2, "GPU: 4"}},
            "queued quota: insufficient-quota GPU 8/6");
        row("pod sets in one flavor add up", "[{h100: {GPU: 16}}]", "{h100: {GPU: 13}}",
            {{1, "GPU: 4"}, {2, "GPU: 4"}}, "queued quota: insufficient-quota GPU 12/3");
        row("a flavor that is too small is not the best", two, "{h100: {GPU: 8}}", {{2, "GPU: 4"}},
            "queued quota: insufficient-quota GPU 8/0");
        row("a resource without quota", two, "{}", {{2, "GPU: 1, rdma/hca: 1"}},
            "queued configuration: exceeds-quota rdma/hca 2/0");
        row("a pod costs one", "[{h100: {GPU: 8, pods: 4}}]", "{}", {{6, "GPU: 1"}},
            "queued configuration: exceeds-quota pods 6/4");
    }

    void quotaIsCountedFlavorByFlavor()
    {
        QFETCH(QString, flavors);
        QFETCH(QString, used);
        QFETCH(QList<Pods>, pods);
        m_cluster->addClusterQueue("main", flavors, used);
        m_cluster->addQueued("job", pods);
        QTEST(m_cluster->verdict(), "verdict");
        QCOMPARE(m_cluster->message().contains("waits for quota"),
                 m_cluster->verdict().contains("insufficient-quota"));
    }

    void eachResourceGroupHasItsOwnFlavor()
    {
        m_cluster->put("LocalQueue", "a/main", "spec: {clusterQueue: main}");
        m_cluster->put("ClusterQueue", "main",
                       "spec: {namespaceSelector: {}, resourceGroups: [{flavors: [{name: plain, resources: "
                       "[{name: cpu, nominalQuota: 4}]}]}, "
                       "{flavors: [{name: h100, resources: [{name: GPU, nominalQuota: 8}]}]}]}");
        m_cluster->addQueued("job", {{1, "cpu: 4, GPU: 8"}});
        m_cluster->addQueued("large", {{1, "cpu: 5, GPU: 8"}});
        QCOMPARE(m_cluster->verdict(), "queued quota: other");
        QCOMPARE(m_cluster->verdict("large"), "queued configuration: exceeds-quota cpu 5/4");
    }

    void aFlavorsLabelsAndTaintsRuleItOut()
    {
        m_cluster->put("ResourceFlavor", "h100", "spec: {nodeLabels: {model: h100}}");
        m_cluster->put("ResourceFlavor", "spot",
                       "spec: {nodeLabels: {model: a100}, nodeTaints: [{key: spot, effect: NoSchedule}]}");
        m_cluster->addClusterQueue("main", "[{h100: {GPU: 2}}, {spot: {GPU: 32}}]");
        const auto verdictWith = [&](const QString &placement, int gpus = 4) {
            m_cluster->addQueued("job", {{1, u"GPU: %1"_s.arg(gpus), placement}});
            return m_cluster->verdict();
        };
        const QString tolerant = "tolerations: [{key: spot, operator: Exists}]";
        QCOMPARE(verdictWith({}), "queued configuration: exceeds-quota GPU 4/2");
        QCOMPARE(verdictWith(tolerant), "queued quota: other");
        QCOMPARE(verdictWith(tolerant + ", nodeSelector: {model: h100}"),
                 "queued configuration: exceeds-quota GPU 4/2");
        QCOMPARE(verdictWith("nodeSelector: {model: a100}"), "queued configuration: no-matching-flavor");
        VERIFY_CONTAINS(m_cluster->message(), "h100, spot");
        // Kueue leaves a label that no flavor has to the scheduler.
        QCOMPARE(verdictWith("nodeSelector: {zone: gone}", 1), "queued quota: other > no-matching-node");
    }

    void nodeFitIncludesTheFlavor()
    {
        m_cluster->addNode("n1", "GPU: 8", "taints: [{key: reserved, effect: NoSchedule}]", "model: h100");
        m_cluster->put("ResourceFlavor", "only", "spec: {nodeLabels: {model: a100}}");
        m_cluster->addClusterQueue("main", "[{only: {GPU: 32}}]");
        m_cluster->addQueued("job", {{1, "GPU: 8"}});
        QCOMPARE(m_cluster->verdict(), "queued quota: other > insufficient-resource GPU 8/4");
        QCOMPARE(m_cluster->findings(), QStringList{"fits-no-node"});
        m_cluster->put("ResourceFlavor", "only", "spec: {nodeLabels: {model: h100}}");
        QCOMPARE(m_cluster->verdict(), "queued quota: other > no-matching-node");
        m_cluster->put("ResourceFlavor", "only",
                       "spec: {nodeLabels: {model: h100}, tolerations: [{key: reserved, operator: Exists}]}");
        QCOMPARE(m_cluster->verdict(), "queued quota: other");
    }

    void aManagersNodesSayNothingOfAJobThatRunsElsewhere()
    {
        m_cluster->addClusterQueue("main", "[{h100: {GPU: 32}}]", "{}",
                                   "namespaceSelector: {}, admissionChecks: [check]");
        m_cluster->addQueued("job", {{1, "GPU: 16"}});
        QCOMPARE(m_cluster->findings(), QStringList());
        m_cluster->put("AdmissionCheck", "check", "spec: {controllerName: example.com/budget}");
        QCOMPARE(m_cluster->findings(), QStringList{"fits-no-node"});
        m_cluster->put("AdmissionCheck", "check", "spec: {controllerName: kueue.x-k8s.io/multikueue}");
        QCOMPARE(m_cluster->findings(), QStringList());
    }

    void kueuesConfigurationChangesWhatIsCharged()
    {
        m_cluster->addClusterQueue("main", "[{h100: {GPU: 8, credits: 10}}]", "{h100: {GPU: 7}}");
        m_cluster->addQueued("job", {{2, "GPU: 2, rdma/hca: 2"}});
        const auto verdictUnder = [&](const QByteArray &resources) {
            m_cluster->configureKueue("resources: {" + resources + '}');
            return m_cluster->verdict();
        };
        QCOMPARE(verdictUnder("quotaCheckStrategy: IgnoreUndeclared"),
                 "queued quota: insufficient-quota GPU 4/1");
        QCOMPARE(verdictUnder("excludeResourcePrefixes: [rdma/]"),
                 "queued quota: insufficient-quota GPU 4/1");
        QCOMPARE(
            verdictUnder("transformations: [{input: rdma/hca, strategy: Replace, outputs: {credits: 3}}]"),
            "queued configuration: exceeds-quota credits 12/10");
        m_cluster->withhold(kueue::info.configurationSource);
        QCOMPARE(m_cluster->verdict(), "queued quota: insufficient-quota GPU 4/1");
    }

    void kueuesOwnTotalsOutrankTheTemplate()
    {
        m_cluster->addClusterQueue("main", "[{h100: {cpu: 10, GPU: 8}}]");
        m_cluster->addQueued("job", {{4, "GPU: 1"}},
                             "reclaimablePods: [{name: set-0, count: 1}], resourceRequests: [{name: set-0, "
                             "resources: {cpu: 12, GPU: 3}}]");
        QCOMPARE(m_cluster->verdict(), "queued configuration: exceeds-quota cpu 12/10");
    }

    void partialAdmissionAsksForTheLeastSize()
    {
        m_cluster->addClusterQueue("main", "[{h100: {GPU: 8}}]", "{h100: {GPU: 6}}");
        m_cluster->addQueued("job", {{8, "GPU: 2"}}, refused("(16) > maximum capacity (8)"),
                             "queueName: main", "minCount: 2");
        QCOMPARE(m_cluster->verdict(), "queued quota: insufficient-quota GPU 4/2");
    }

    void lentQuotaIsNotFreeAndItsHoldersAreNamed()
    {
        m_cluster->addClusterQueue("main", "[{h100: {GPU: 8}}]", "{}",
                                   "namespaceSelector: {}, cohortName: all");
        m_cluster->addClusterQueue("product", "[{h100: {GPU: 8}}]", "{h100: {GPU: 15}}",
                                   "namespaceSelector: {}, cohortName: all");
        m_cluster->addQueued("borrower", {{15, "GPU: 1"}}, admitted("product", 15));
        m_cluster->addQueued("job", {{1, "GPU: 4"}});
        QCOMPARE(m_cluster->verdict(), "queued quota: insufficient-quota GPU 4/1");
        VERIFY_CONTAINS(m_cluster->message(), "the queue product borrows");
        QCOMPARE(m_cluster->obstacles(), (QStringList{"main: Its queue, in which it is at position 1",
                                                      "product: Borrows its queue's quota",
                                                      "a/borrower: Holds 15 GPUs in the queue product"}));
    }

    void anElasticJobAsksOnlyForTheIncrease()
    {
        m_cluster->addClusterQueue("main", "[{h100: {GPU: 16}}]", "{h100: {GPU: 12}}");
        m_cluster->addQueued("job", {{2, "GPU: 4"}}, admitted("main", 8));
        m_cluster->addJob("job", {4, "GPU: 4"}, "ready: 2");
        m_cluster->put("Workload", "a/grown",
                       "spec: {queueName: main, podSets: [{count: 4, template: {" + podSpec("GPU: 4") +
                           "}}]}",
                       "annotations: {kueue.x-k8s.io/workload-slice-replacement-for: a/job-workload}, " +
                           ownedBy("batch/v1", "Job", "a/job"));
        QCOMPARE(m_cluster->verdict(), "running quota: insufficient-quota GPU 8/4");
        m_cluster->addPods(
            "job", {1, "GPU: 4", "nodeName: n1"},
            "phase: Pending, containerStatuses: [{name: main, state: {waiting: {reason: ErrImagePull}}}]");
        QCOMPARE(m_cluster->verdict(), "pending quota: insufficient-quota GPU 8/4 > image-pull");
    }

    void aFlavorWithoutNodesIsNotBlamedOnThePod()
    {
        m_cluster->put("ResourceFlavor", "b200", "spec: {nodeLabels: {model: b200}}");
        m_cluster->addClusterQueue("main", "[{b200: {GPU: 16}}]");
        m_cluster->addQueued("job", {{1, "GPU: 4"}});
        VERIFY_CONTAINS(m_cluster->message(), "has the labels of a flavor");
    }

    void aQueueThatAdmitsNothingSaysWhy_data()
    {
        QTest::addColumn<QString>("spec");
        QTest::addColumn<QString>("status");
        QTest::addColumn<QString>("reason");
        const QString inactive =
            "conditions: [{type: Active, status: 'False', reason: %1, message: because}]";
        QTest::newRow("stopped") << "namespaceSelector: {}" << inactive.arg("Stopped") << "queue-stopped";
        QTest::newRow("about to stop") << "namespaceSelector: {}, stopPolicy: Hold" << "" << "queue-stopped";
        QTest::newRow("lacks a flavor")
            << "namespaceSelector: {}" << inactive.arg("FlavorNotFound") << "queue-misconfigured";
        QTest::newRow("no selector") << "" << "" << "namespace-not-selected";
        QTest::newRow("another name") << "namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: b}}"
                                      << "" << "namespace-not-selected";
        QTest::newRow("another label")
            << "namespaceSelector: {matchLabels: {team: speech}}" << "" << "namespace-not-selected";
    }

    void aQueueThatAdmitsNothingSaysWhy()
    {
        QFETCH(QString, spec);
        QFETCH(QString, status);
        QFETCH(QString, reason);
        m_cluster->put("Namespace", "a", {}, "labels: {team: vision}");
        m_cluster->addClusterQueue("main", "[{h100: {GPU: 8}}]", "{}", spec, status);
        m_cluster->addQueued("job", {{1, "GPU: 1"}});
        QCOMPARE(m_cluster->verdict(), "queued configuration: " + reason);
    }

    void aQueueBelowACycleOfCohortsAdmitsNothing()
    {
        m_cluster->addClusterQueue("main", "[{h100: {GPU: 8}}]", "{}",
                                   "namespaceSelector: {}, cohortName: team");
        m_cluster->put("Cohort", "team", "spec: {parentName: lab}");
        m_cluster->put("Cohort", "lab", "spec: {parentName: company}");
        m_cluster->addQueued("job", {{1, "GPU: 1"}});
        QCOMPARE(m_cluster->verdict(), "queued quota: other");
        m_cluster->put("Cohort", "company", "spec: {parentName: lab}");
        QCOMPARE(m_cluster->verdict(), "queued configuration: queue-misconfigured");
        VERIFY_CONTAINS(m_cluster->message(), "form a cycle");
    }

    void checksAndNamespacesThatCannotBeReadMakeTheAnswerPartial()
    {
        m_cluster->addQueued("job", {{1, "GPU: 1"}});
        m_cluster->addClusterQueue("main", "[{h100: {GPU: 8}}]");
        QCOMPARE(m_cluster->job().waiting->unread, QStringList());
        m_cluster->addClusterQueue("main", "[{h100: {GPU: 8}}]", "{}",
                                   "namespaceSelector: {matchLabels: {team: vision}}, "
                                   "admissionChecksStrategy: {admissionChecks: [{name: provision}]}");
        QCOMPARE(m_cluster->job().waiting->unread,
                 (QStringList{kueue::admissionCheckSource, sources::namespaceLabels}));
        VERIFY_CONTAINS(m_cluster->message(), "This answer is partial");
    }

    void aSuspendedJobWithoutAWorkloadSaysWhatIsKnown()
    {
        m_cluster->put("Job", "a/job", "spec: {suspend: true}", "labels: {kueue.x-k8s.io/queue-name: main}");
        m_cluster->put("Job", "a/paused", "spec: {suspend: true}");
        VERIFY_CONTAINS(describeStanding(m_cluster->job()), "names the queue main, but it has no Workload");
        QCOMPARE(describeStanding(m_cluster->job("paused")), "It is suspended, and no queue holds it.");
        m_cluster->withhold(kueue::info.entrySource);
        VERIFY_CONTAINS(describeStanding(m_cluster->job()), "Whether a queue holds it is unknown");
    }

    void whatOnlyKueuesMessageTells_data()
    {
        QTest::addColumn<QString>("status");
        QTest::addColumn<QString>("withQueues");
        QTest::addColumn<QString>("withoutQueues");
        const auto row = [](const QString &status, const char *withQueues,
                            const char *withoutQueues = nullptr) {
            QTest::addRow("%s", qPrintable(status))
                << status << withQueues << (withoutQueues ? withoutQueues : withQueues);
        };
        row(refused("workload namespace doesn't match ClusterQueue selector"),
            "configuration: namespace-not-selected");
        row(refused("anything", "Misconfigured"), "configuration: other");
        row(refused("resources didn't satisfy LimitRange constraints"), "configuration: other");
        row(refused("pod set main: resource example.com/x unavailable in ClusterQueue"),
            "configuration: exceeds-quota example.com/x");
        row(refused("topology \"racks\" allows to fit only 1 out of 2 pod(s)"), "quota: topology");
        row(refused("1 more needed. Pending the preemption of 2 workload(s)"), "quota: preempting");
        row(refused("waiting for all admitted workloads to be in PodsReady condition", "Waiting"),
            "quota: behind-others");
        row(u"requeueState: {requeueAt: '%1'}"_s.arg(toRfc3339(systemNow() + 9h)), "quota: backing-off");
        row(u"requeueState: {requeueAt: '%1'}"_s.arg(toRfc3339(systemNow() - 9h)), "quota: other");
        // Where the queue shows that there is room, these two messages are out of date.
        row(refused("insufficient unused quota for cpu in flavor h100, 1 more needed"), "quota: other",
            "quota: insufficient-quota cpu");
        row(refused("request (9) > maximum capacity (8)"), "quota: other", "configuration: other");
    }

    void whatOnlyKueuesMessageTells()
    {
        QFETCH(QString, status);
        m_cluster->addClusterQueue("main", "[{h100: {GPU: 8}}]", "{}",
                                   "namespaceSelector: {matchLabels: {team: unread}}");
        m_cluster->addQueued("job", {{1, "GPU: 1"}}, status);
        QTEST(m_cluster->verdict().section(' ', 1), "withQueues");
        m_cluster->stateOf(kueue::info).queues.discard({});
        m_cluster->withhold(kueue::info.queueSource);
        QTEST(m_cluster->verdict().section(' ', 1), "withoutQueues");
        if (m_cluster->job().waiting->stage == Stage::Quota)
            QCOMPARE(m_cluster->job().waiting->unread, QStringList{kueue::info.queueSource});
    }

    void heldWorkloadsTakeNoPlaceInLine()
    {
        m_cluster->addClusterQueue("main", "[{h100: {GPU: 8}}]");
        m_cluster->addQueued("deactivated", {{1, "GPU: 1"}}, {}, "queueName: main, active: false");
        m_cluster->addQueued("on-hold", {{1, "GPU: 1"}}, refused("scaled to zero", "OnHold"));
        m_cluster->addQueued("gated", {{1, "GPU: 1"}}, refused("gated", "AdmissionGated"));
        m_cluster->addQueued("job", {{1, "GPU: 1"}});
        for (const char *name : {"deactivated", "on-hold", "gated"}) {
            QCOMPARE(m_cluster->verdict(name), "suspended configuration: held");
            QCOMPARE(m_cluster->job(name).waiting->position, std::nullopt);
        }
        QCOMPARE(m_cluster->job().waiting->position, 1);
    }

    void strictFifoTriesOnlyTheHead()
    {
        m_cluster->addClusterQueue("main", "[{h100: {GPU: 8}}]", "{h100: {GPU: 6}}",
                                   "namespaceSelector: {}, queueingStrategy: StrictFIFO");
        m_cluster->addQueued("parked", {{1, "GPU: 1"}},
                             u"requeueState: {requeueAt: '%1'}"_s.arg(toRfc3339(systemNow() + 1h)));
        m_cluster->addQueued("large", {{1, "GPU: 8"}});
        m_cluster->addQueued("job", {{1, "GPU: 1"}});
        QCOMPARE(m_cluster->verdict("large"), "queued quota: insufficient-quota GPU 8/2");
        QCOMPARE(m_cluster->verdict(), "queued quota: behind-others");
        VERIFY_CONTAINS(m_cluster->message(), "a/large is ahead");
    }

    void positionsFollowKueuesOwnOrderAsJobsComeAndGo()
    {
        m_cluster->addClusterQueue("main", "[{h100: {GPU: 8}}]");
        const auto positionsOf = [&](const QStringList &names) {
            QList<qint64> positions;
            for (const QString &name : names)
                positions.append(m_cluster->job(name).waiting->position.value_or(0));
            return positions;
        };
        for (const char *name : {"first", "second", "third"})
            m_cluster->addQueued(name, {{1, "GPU: 1"}});
        QCOMPARE(positionsOf({"first", "second", "third"}), (QList<qint64>{1, 2, 3}));
        m_cluster->narrow(kueue::info.entrySource, {"a"});
        QCOMPARE(positionsOf({"first"}), QList<qint64>{0});
        QCOMPARE(m_cluster->job("first").waiting->unread, QStringList{kueue::info.positionSource});

        const Timestamp seenAt = systemNow() - 1h + 3min + 30s;
        m_cluster->stateOf(kueue::info).reportedLines["main"] = {{2, "a/third-workload", seenAt},
                                                                 {5, "a/first-workload", seenAt},
                                                                 {6, "a/second-workload", seenAt}};
        QCOMPARE(positionsOf({"first", "second", "third"}), (QList<qint64>{5, 6, 2}));
        m_cluster->addQueued("urgent", {{1, "GPU: 1"}}, {}, "queueName: main, priority: 9");
        m_cluster->addQueued("first", {{1, "GPU: 1"}}, admitted("main", 1));
        QCOMPARE(positionsOf({"urgent", "third", "second"}), (QList<qint64>{2, 3, 6}));
    }

    void aQueueNameThatKueueIgnoresCountsForNothing()
    {
        m_cluster->configureKueue("managedJobsNamespaceSelector: {matchLabels: {queued: 'true'}}");
        m_cluster->put("Namespace", "a");
        m_cluster->put("Namespace", "b", {}, "labels: {queued: 'true'}");
        const QString runs = "spec: {template: {" + podSpec("GPU: 1") + "}}, status: {ready: 1}";
        m_cluster->put("Job", "a/job", "spec: {suspend: true}", "labels: {kueue.x-k8s.io/queue-name: main}");
        m_cluster->put("Job", "a/labelled", runs, "labels: {kueue.x-k8s.io/queue-name: main}");
        m_cluster->put("Job", "a/plain", runs);
        m_cluster->put("Job", "b/annotated", runs, "annotations: {kueue.x-k8s.io/queue-name: main}");
        QCOMPARE(m_cluster->verdict(), "suspended configuration: namespace-not-selected");
        for (const QString name : {"labelled", "plain", "annotated"}) {
            const Finding finding = m_cluster->job(name).findings.at(0);
            QCOMPARE(finding.kind, FindingKind::BypassesQueue);
            QCOMPARE(finding.nextStep.contains("managedJobsNamespaceSelector"), name != "annotated");
        }
    }

    void aMisshapenWorkloadGetsNoGuess()
    {
        m_cluster->addClusterQueue("main", "[{h100: {GPU: 8}}]", "{h100: {GPU: 8}}");
        m_cluster->addQueued("job", {{1, "GPU: plenty"}});
        QCOMPARE(m_cluster->verdict(), "queued quota: other");
        QCOMPARE(m_cluster->job().gpusAsked, std::nullopt);
        VERIFY_CONTAINS(m_cluster->job().problem(), "\"nvidia.com/gpu\" is not a quantity");
    }
};

QTEST_GUILESS_MAIN(TestKueueWaits)
#include "tst_kueuewaits.moc"
