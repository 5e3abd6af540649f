#include "models/history/database.h"
#include "models/metrics/dcgmseries.h"
#include "tests/fixtures/fakeserver.h"
#include "tests/fixtures/followed.h"
#include "tests/fixtures/realstore.h"

using namespace batchscope;
using namespace batchscope::test;

namespace {

using Mode = SeriesQuery::Mode;

constexpr Duration scrapeEvery = 30s;

/// What a training operator counts. Its pod is replaced after 100 minutes, and then recounts 9 jobs.
QString operatorPage(qint64 minute)
{
    const bool isSecond = minute >= 100;
    const qint64 active = std::clamp<qint64>(minute - (isSecond ? 110 : 10), 0, 60);
    const QString labels = "{framework=\"pytorch\",job_namespace=\"ml\"} ";
    return u"process_start_time_seconds %1\n"_s.arg(isSecond ? 2000 : 1000) +
           "training_operator_jobs_created_total" + labels + QString::number((isSecond ? 9 : 5) + active) +
           "\ntraining_operator_jobs_successful_total" + labels + QString::number(active / 5) +
           u"\n# TYPE wait_seconds histogram\nwait_seconds_bucket{le=\"1\"} %1\nwait_seconds_bucket{le=\"3\"} %2\nwait_seconds_bucket{le=\"+Inf\"} %2\n"_s
               .arg(active)
               .arg(5 * active) +
           "# TYPE workqueue_depth gauge\nworkqueue_depth 7\n";
}

/// Card 0 is time-sliced as from release 4.8.2, card 1 as before it, card 2 is free, and card 3 has MIG
/// instances.
QString gpuPage()
{
    QString page;
    const auto add = [&](const QString &metric, int gpu, const QString &more, int value) {
        page += u"DCGM_FI_DEV_%1{gpu=\"%2\",UUID=\"GPU-%2\",Hostname=\"gpu-0\"%3} %4\n"_s.arg(
            metric, QString::number(gpu), more, QString::number(value));
    };
    const auto share = [](const QString &pod, int vgpu) {
        return u",namespace=\"ml\",pod=\"%1\",vgpu=\"%2\""_s.arg(pod).arg(vgpu);
    };
    add("GPU_UTIL", 0, {}, 90);
    add("GPU_UTIL", 0, share("trainer", 0), 85);
    add("GPU_UTIL", 0, share("notebook", 1), 0);
    for (int vgpu = 0; vgpu < 3; ++vgpu) {
        add("GPU_UTIL", 1, share("small-" + QString::number(vgpu), vgpu), 30);
        add("POWER_USAGE", 1, share("small-" + QString::number(vgpu), vgpu), 300);
        add("POWER_USAGE", 3, u",GPU_I_ID=\"%1\""_s.arg(vgpu), 100);
    }
    add("GPU_UTIL", 2, {}, 0);
    add("POWER_USAGE", 2, {}, 2'147'483'634);
    return page;
}

/// The same three hours of pages, as our own history keeps them and as a store does. The store also has a
/// cluster "lab", which has one node of the same name and counts three times as much.
struct Recording {
    std::shared_ptr<HistoryDatabase> history = *HistoryDatabase::open({});
    StoredSeries series;

    Recording()
    {
        ScrapeLedger ledger("training-operator", true, {{"pytorch", "pytorchjobs.kubeflow.org"}});
        DcgmSeries dcgm;
        const QSet<QString> wanted{"DCGM_FI_DEV_GPU_UTIL", "DCGM_FI_DEV_POWER_USAGE"};
        const Timestamp now = floorTo(systemNow(), 1min);
        const Timestamp start = now - 3h;
        // The stores get some of the future too, since they are asked for the present.
        for (Timestamp at = start; at <= now + 10min; at += scrapeEvery) {
            const qint64 minute = (at - start) / 1min;
            const QString pod = minute < 100 ? "first" : "second";
            const Exposition ofOperator = *Exposition::parse(operatorPage(minute).toUtf8());
            const Exposition ofGpus = *Exposition::parse(gpuPage().toUtf8());
            store(ofOperator, pod, at);
            store(ofGpus, "nvidia-dcgm-exporter-0", at);
            for (const auto &[cluster, node] : {std::pair("prod", "gpu-0"),
                                                {"prod", "cpu-0"},
                                                {"lab", "gpu-0"},
                                                {"lab", "lab-1"},
                                                {"lab", "lab-2"}})
                series.add("kube_node_info", {{"cluster", cluster}, {"node", node}}, at, 1);
            for (int jobs = 1; const auto &[cluster, context] : {std::pair("prod", "in-cluster"),
                                                                 {"lab", "in-cluster"},
                                                                 {"lab", "central"},
                                                                 {"prod", "default"},
                                                                 {"lab", "default"}})
                series.add("batchscope_jobs", {{"cluster", cluster}, {"context", context}}, at,
                           std::exchange(jobs, jobs * 2));
            for (const auto &observed :
                 {ledger.advance({{pod, ofOperator}}, at), dcgm.advance("gpu-0", ofGpus, wanted, at),
                  dcgm.finishSweep(wanted, at)}) {
                if (at <= now && !history->write({}, observed, {}, at))
                    abandon("History was not written.");
            }
        }
    }

    /// As a pair of Prometheus servers would scrape it.
    void store(const Exposition &page, const QString &pod, Timestamp at)
    {
        for (const Sample &sample : page.samples()) {
            Labels labels = sample.labels();
            for (const QString name : {"pod", "namespace"}) {
                if (labels.contains(name))
                    labels.insert("exported_" + name, labels.take(name));
            }
            labels.insert({{"pod", pod}, {"namespace", "system"}, {"job", "job"}, {"instance", pod}});
            for (const auto &[cluster, replica] : {std::pair("prod", "0"), {"prod", "1"}, {"lab", "0"}}) {
                labels.insert({{"cluster", cluster}, {"prometheus_replica", replica}});
                series.add(fromUtf8(sample.name), labels, at,
                           sample.value * (labels["cluster"] == "lab" ? 3 : 1));
            }
        }
    }
};

QMap<QString, double> totalsOf(const SeriesSet &set)
{
    QMap<QString, double> totals;
    for (const Series &series : set.series)
        totals.insert(series.labels.values().join(' '), series.overall);
    return totals;
}

MonitorOptions asking(const PrometheusSettings &prometheus)
{
    MonitorOptions options = quickOptions();
    options.settings.prometheus = prometheus;
    options.pacing.metricsEvery = options.pacing.configurationEvery = 5s;
    return options;
}

} // namespace

class TestStores : public QObject
{
    Q_OBJECT

    QString storeUrl()
    {
        QFETCH_GLOBAL(int, kind);
        return m_stores.try_emplace(kind, RealStore::Kind(kind), m_recording.series).first->second.url();
    }

    FakeServer m_cluster;
    Recording m_recording;
    std::map<int, RealStore> m_stores;

private slots:
    void initTestCase_data()
    {
        QTest::addColumn<int>("kind");
        QTest::newRow("Prometheus") << int(RealStore::Kind::Prometheus);
        QTest::newRow("VictoriaMetrics") << int(RealStore::Kind::VictoriaMetrics);
    }

    void initTestCase()
    {
        for (const char *name : {"gpu-0", "cpu-0"})
            m_cluster.api().put(
                nodesResource(),
                object(name, "status: {allocatable: {cpu: 8, memory: 8Gi, nvidia.com/gpu: 4}}"));
    }

    void agreesWithLocalHistory()
    {
        struct Question {
            SeriesQuery query;
            QMap<QString, double> truth;
            double within = 0.01;
        };
        const QString power = "DCGM_FI_DEV_POWER_USAGE";
        const QString use = "DCGM_FI_DEV_GPU_UTIL";
        // A series is extrapolated by up to a scrape at each end of a window, which here is at most one
        // event.
        const std::vector<Question> questions{
            {increaseOf(metric::reportedByOperators("successful"), {"resource"}),
             {{"pytorchjobs.kubeflow.org", 24}},
             2},
            {increaseOf(metric::reportedByOperators("created")), {{"", 120}}},
            {{"wait_seconds", Mode::Quantile, 0.6, true}, {{"", 2}}, 0.05},
            {{.metric = "workqueue_depth", .aggregation = Aggregation::Mean}, {{"", 7}}},
            {{use}, {{"", 40}}},
            {{.metric = use, .groupBy = {"gpu"}, .aggregation = Aggregation::Minimum},
             {{"0", 90}, {"1", 30}, {"2", 0}}},
            {{.metric = use, .filter = {{"gpu", "0"}}, .groupBy = {"pod"}},
             {{"notebook", 90}, {"trainer", 90}}},
            {{.metric = power, .groupBy = {"node"}}, {{"gpu-0", 400}}},
            {{.metric = power, .groupBy = {"namespace"}}, {{"", 100}, {"ml", 300}}}};

        Followed followed(m_cluster.context(), asking({storeUrl()}));
        for (const Duration length : {Duration(4h), Duration(24h), Duration(24h * 60)}) {
            for (const auto &[query, truth, within] : questions) {
                const SeriesSet remote = followed.query(query, length);
                QVERIFY2(remote.origin == "Prometheus",
                         qPrintable(query.metric + ' ' + remote.problem.value_or(Error()).message));
                const SeriesSet local = *m_recording.history->query(query, remote.grid.range, systemNow());
                for (const SeriesSet &set : {local, remote}) {
                    const QMap<QString, double> totals = totalsOf(set);
                    const QString what = u"%1 over %2 h from '%3': %4"_s.arg(query.metric)
                                             .arg(length / 1h)
                                             .arg(set.origin, describeTotals(set).join("; "));
                    QVERIFY2(totals.keys() == truth.keys(), qPrintable(what));
                    for (const auto &[key, value] : truth.asKeyValueRange())
                        QVERIFY2(std::abs(totals[key] - value) <= within, qPrintable(what));
                }
            }
        }
        EVENTUALLY(followed->source("prometheus").detail.contains("narrowed to cluster=\"prod\""));
    }

    void overlappingWindowsCountEachEventOnce()
    {
        // This range has the second pod's successes.
        Followed followed(m_cluster.context(), asking({storeUrl()}));
        const SeriesSet set = followed.query(increaseOf(metric::reportedByOperators("successful")), 74min);
        QCOMPARE(set.grid.step, 1min);
        QVERIFY2(std::abs(totalsOf(set).value({}) - 12) <= 1, qPrintable(describeTotals(set).join(';')));
    }

    void aSharedCardIsReadAsOne()
    {
        const Followed followed(m_cluster.context(), asking({storeUrl()}));
        EVENTUALLY(followed->source(sources::gpus).isCurrent() && followed->nodes.rows.back().readings);
        QCOMPARE(followed->nodes.rows.back().gpuUtilization, 40);
        EVENTUALLY(followed->metrics.contains("DCGM_FI_DEV_POWER_USAGE"));
    }

    void otherVendorsAreReadFromTheStoreAndTheRestFromTheirPods()
    {
        QFETCH_GLOBAL(int, kind);
        // Only the GPU exporters name nodes here, and cluster "lab" has a node of the same name as ours.
        StoredSeries series;
        const Timestamp now = floorTo(systemNow(), 1min);
        for (Timestamp at = now - 10min; at <= now + 10min; at += scrapeEvery) {
            for (const auto &[cluster, node, percent] : {std::tuple("prod", "amd", 80.0),
                                                         {"lab", "amd", 99},
                                                         {"lab", "lab-1", 99},
                                                         {"lab", "lab-2", 99}}) {
                for (const char *partition : {"0", "1"})
                    series.add("amd_gpu_gfx_activity",
                               {{"cluster", cluster},
                                {"cluster_name", "amdgpu-k8s-metrics-exporter"},
                                {"hostname", node},
                                {"gpu_id", partition},
                                {"gpu_partition_id", partition},
                                {"serial_number", "1"}},
                               at, *partition == '0' ? percent : 0);
            }
            for (const char *part : {"0", "1"}) {
                Labels labels{
                    {"cluster", "prod"}, {"node", "intel"}, {"pci_bdf", "0000:29:00.0"}, {"hw_name", part}};
                series.add("hw_gpu_utilization_ratio", labels, at, *part == '0' ? 0.5 : 0);
                labels.insert("hw_memory_location", "device");
                series.add("hw_memory_usage_bytes", labels, at, 100);
            }
        }
        const RealStore store(RealStore::Kind(kind), series);
        FakeServer cluster;
        for (const char *name : {"amd", "intel", "nvidia"})
            cluster.api().put(nodesResource(), object(name));
        cluster.api().put(podsResource(),
                          object("gpu/dcgm", "spec: {nodeName: nvidia}, status: {phase: Running}",
                                 "labels: {app: nvidia-dcgm-exporter}"));
        cluster.setFault([](const SeenRequest &request) {
            return request.path.endsWith("/proxy/metrics")
                       ? std::optional(Answer{200, "DCGM_FI_DEV_GPU_UTIL{gpu=\"0\"} 20\n"})
                       : std::nullopt;
        });
        const Followed followed(cluster.context(), asking({store.url()}));
        EVENTUALLY(followed->source(sources::gpus).isCurrent());
        QCOMPARE(followed->source(sources::gpus).detail, "From Prometheus and the exporters' pods.");
        QCOMPARE(followed->nodes.rows.at(0).gpuUtilization, 80);
        QCOMPARE(followed->nodes.rows.at(1).gpuUtilization, 50);
        QCOMPARE(followed->nodes.rows.at(1).readings->devices.at(0).memoryUsed, 200);
        QCOMPARE(followed->nodes.rows.at(2).gpuUtilization, 20);
    }

    void aSelectorNarrowsWhatTheOperatorTypes()
    {
        Followed followed(m_cluster.context(),
                          asking({.address = storeUrl(), .selector = "{cluster='lab'}"}));
        const QString typed = "max(workqueue_depth) + on () group_left count(count by (node) "
                              "(kube_node_info{node!=\"\"} offset 1m))";
        QCOMPARE(describeTotals(followed.query({.expression = typed})), QStringList{"24"});
    }

    void aStoreThatCannotBeToldApartIsNotUsed()
    {
        FakeServer twin;
        twin.api().put(nodesResource(), object("lab-1"));
        twin.api().put(nodesResource(), object("cpu-0"));
        twin.api().put(nodesResource(), object("gpu-0"));
        twin.api().put(nodesResource(), object("lab-2"));
        Followed followed(twin.context(), asking({storeUrl()}));
        const SeriesSet set = followed.query(increaseOf(metric::reportedByOperators("successful")), 4h);
        QCOMPARE(describeTotals(set), QStringList());
        VERIFY_CONTAINS(set.problem.value_or(Error()).message, "cluster=\"lab\", cluster=\"prod\"");
        EVENTUALLY(followed.stateOf("prometheus") == SourceState::Unavailable &&
                   followed.stateOf(sources::gpus) != SourceState::Loading);
        QVERIFY(!followed->nodes.rows.at(1).gpuUtilization);
    }

    void aRestartCostsLittleAndACopyCountsOnce()
    {
        QFETCH_GLOBAL(int, kind);
        // Six jobs are created in the morning and six in the evening. At noon the operator recounts 40.
        const Timestamp day = floorTo(systemNow(), 24h) - 48h;
        StoredSeries series;
        for (qint64 minute = 1; minute < 24h / 1min; ++minute) {
            const qint64 hour = minute / 60;
            const double made = double(std::clamp<qint64>(hour % 12 - 2, 0, 6));
            for (const Labels &copy : {Labels{{"job", "a"}, {"instance", "i"}},
                                       Labels{{"job", "b"}, {"instance", "i"}, {"replica", "1"}}}) {
                series.add("tf_operator_jobs_created", copy, day + minute * 1min,
                           (hour < 12 ? 3 : 40) + made);
                series.add("tf_operator_jobs_failed", copy, day + minute * 1min, made);
                series.add("process_start_time_seconds", copy, day + minute * 1min, hour < 12 ? 1 : 2);
            }
        }
        const RealStore store(RealStore::Kind(kind), series);
        Followed followed(m_cluster.context(), asking({store.url()}));
        for (const char *event : {"created", "failed"})
            QCOMPARE(describeTotals(followed.query(increaseOf(metric::reportedByOperators(event)), 24h * 60)),
                     QStringList{"12"});
    }

    void theSeriesOfServeGoByTheirContext()
    {
        const auto jobs = [this](const QString &context, const QString &selector = {}) {
            Followed followed(m_cluster.context(),
                              asking({.address = storeUrl(), .context = context, .selector = selector}));
            const SeriesSet set = followed.query({"batchscope_jobs"}, 4h);
            return set.problem ? set.problem->message : describeTotals(set).join(';');
        };
        QCOMPARE(jobs({}), "1");
        QCOMPARE(jobs("central"), "4");
        VERIFY_CONTAINS(jobs("default"), "may be of several clusters");
        QCOMPARE(jobs("default", "cluster=\"prod\""), "8");
    }

    void clustersThatHaveNoSeriesOfNodesAreNotAddedUp()
    {
        QFETCH_GLOBAL(int, kind);
        StoredSeries series;
        for (int minute = 0; minute <= 20; ++minute) {
            for (const char *cluster : {"prod", "gone"})
                series.add("tf_operator_jobs_failed", {{"cluster", cluster}},
                           floorTo(systemNow(), 1h) - 2h + minute * 1min, minute);
        }
        const RealStore store(RealStore::Kind(kind), series);
        Followed followed(m_cluster.context(), asking({store.url()}));
        const SeriesSet set = followed.query(increaseOf(metric::reportedByOperators("failed")), 4h);
        QCOMPARE(describeTotals(set), QStringList());
        VERIFY_CONTAINS(set.problem.value_or(Error()).message, "Set prometheus.selector");
    }
};

BATCHSCOPE_TEST_MAIN(TestStores)
#include "tst_stores.moc"
