#include "models/history/recorded.h"
#include "models/history/usage.h"
#include "tests/fixtures/playedcluster.h"
#include "tests/fixtures/recordedcluster.h"
#include "tests/fixtures/usagereading.h"

using namespace batchscope;
using namespace batchscope::test;

namespace {

const Timestamp end = floorTo(systemNow(), 1h);
const Period lastDay{{end - 24h, end}, {end - 48h, end - 24h}};

struct Rows : UsageRows {
    Rows()
    {
        for (const QString what : {RecordedSpan::objects, RecordedSpan::detail})
            spans.push_back({what, 1, {end - 48h, end}});
    }

    /// Its times are in hours ago.
    void addJob(const QByteArray &uid, const QString &owner, int from, int to, bool failed = false)
    {
        jobs.push_back({.uid = uid,
                        .namespaceName = "a",
                        .created = end - from * 1h,
                        .started = end - from * 1h,
                        .ended = end - to * 1h,
                        .failed = failed,
                        .owner = owner});
    }

    void addPod(const QByteArray &job, double gpus, int from, int to, const QString &model = "h100")
    {
        holds.push_back({.pod = QByteArray::number(qint64(holds.size())),
                         .job = job,
                         .namespaceName = "a",
                         .gpus = gpus,
                         .start = end - from * 1h,
                         .end = end - to * 1h,
                         .node = "n0",
                         .gpuModel = model,
                         .owner = QString()});
    }

    Usage by(UsageGrouping grouping, const QMap<QString, double> &prices = {}) const
    {
        return usageFrom({{{"one"}, static_cast<const UsageRows &>(*this)}},
                         {.period = lastDay, .by = grouping, .prices = {"EUR", prices}}, end);
    }
};

QString textOf(std::optional<double> figure)
{
    return figure ? QString::number(*figure) : "?";
}

QStringList column(const Usage &usage, std::optional<double> UsageFigures::*figure)
{
    QStringList cells;
    for (const UsageRow &row : usage.rows)
        cells.append(row.name + '=' + textOf(row.now.*figure));
    cells.sort();
    return cells;
}

QString splitOf(const ModelCapacity &model)
{
    const auto &[held, free, unavailable, waiting] = model.hours;
    return u"%1: %2 held, %3 free, %4 unavailable, %5 waiting"_s.arg(model.label())
        .arg(held)
        .arg(free)
        .arg(unavailable)
        .arg(waiting);
}

Usage recordedUsageOf(TimeRange range)
{
    return usageFrom({{{"one"}, recordedUsage(Recording::place(), range, 15min)}},
                     {.period = {range, {range.from - 1h, range.from}}}, end);
}

} // namespace

class TestAccounting : public QObject
{
    Q_OBJECT

private slots:
    void init() { resetHome(); }

    void theOwnerIsTheFirstKeyOfTheJobAndThenOfItsPods()
    {
        WaitingCluster cluster;
        const auto ownerOf = [&](const QString &metadata, const QString &ofPod = {},
                                 const QString &phase = "Running") {
            cluster.add("Job", object("a/job", {}, metadata));
            cluster.add("Pod", object("a/pod", "status: {phase: " + phase + '}',
                                      ownedBy("batch/v1", "Job", "a/job") + ", " + ofPod));
            return cluster.job().owner;
        };
        QCOMPARE(ownerOf("labels: {owner: u1}"), "u1");
        QCOMPARE(ownerOf("labels: {owner: u1}, annotations: {user: u2}"), "u2");
        QCOMPARE(ownerOf("labels: {user: u1}, annotations: {owner: u2}"), "u1");
        QCOMPARE(ownerOf("labels: {user: escaped}, annotations: {user: u@example.com}"), "u@example.com");
        QCOMPARE(ownerOf("labels: {owner: u1}, annotations: {user: ' '}"), "u1");
        QCOMPARE(ownerOf("labels: {owner: u1}", "labels: {user: u3}"), "u1");
        QCOMPARE(ownerOf("labels: {app.kubernetes.io/managed-by: Helm}"), "");
        QCOMPARE(ownerOf("labels: {}", "labels: {skypilot-user: u3}"), "u3");
        QCOMPARE(ownerOf("labels: {}", "labels: {skypilot-user: u4}", "Succeeded"), "u4");
    }

    void eachHourCostsItsModelsPriceAndNoPriceIsNotFree()
    {
        Rows rows;
        rows.addJob("x", "u1", 10, 8);
        rows.addPod("x", 8, 10, 8);
        rows.addPod("x", 4, 10, 8, "a100");
        rows.addJob("y", "", 3, 2);
        rows.addPod("y", 2, 3, 2);

        QCOMPARE(column(rows.by(UsageGrouping::Owner, {{"h100", 4}, {"*", 1.5}}), &UsageFigures::cost),
                 (QStringList{"=8", "u1=76"}));
        QCOMPARE(column(rows.by(UsageGrouping::GpuModel, {{"h100", 4}, {"a100", 0}}), &UsageFigures::cost),
                 (QStringList{"a100=0", "h100=72"}));
        QCOMPARE(column(rows.by(UsageGrouping::GpuModel), &UsageFigures::jobsRun),
                 (QStringList{"a100=0", "h100=2"}));
        const Usage partly = rows.by(UsageGrouping::Owner, {{"h100", 4}});
        QCOMPARE(column(partly, &UsageFigures::cost), (QStringList{"=8", "u1=?"}));
        QVERIFY(!partly.total.now.cost && !rows.by(UsageGrouping::Team).total.now.cost);
    }

    void idleHoursAndTheirCostAreUnknownWithoutReadings()
    {
        Rows rows;
        rows.addPod({}, 4, 10, 5);
        QVERIFY(!rows.by(UsageGrouping::Team, {{"*", 2}}).total.now.idleCost);
        rows.spans.push_back({RecordedSpan::gpuUse, 1, lastDay.range});
        rows.idle.push_back({"0", {{end - 7h, end - 5h}, 4}});
        QCOMPARE(rows.by(UsageGrouping::Team, {{"*", 2}}).total.now.idleCost, 16);
    }

    void aModelThatMayNotHaveBeenReadHasNoIdleHoursOfZero()
    {
        Rows rows;
        rows.capacity = {{CapacitySpan::severalModels, lastDay.range},
                         {"h100", lastDay.range, {8, 8}},
                         {"mi300", lastDay.range, {4, 4}}};
        rows.addPod({}, 4, 10, 5);
        rows.idle.push_back({"0", {{end - 7h, end - 5h}, 4}});
        rows.spans.push_back({RecordedSpan::gpuUse, 0, lastDay.range});
        const Capacity inPart = rows.by(UsageGrouping::Team).capacity;
        QVERIFY(inPart.models.at(0).idleHours == 8 && inPart.all.isIdlePartial &&
                !inPart.models.at(1).idleHours);
        rows.addPod({}, 4, 10, 5, "mi300");
        QCOMPARE(column(rows.by(UsageGrouping::GpuModel), &UsageFigures::idleGpuHours),
                 (QStringList{"h100=8", "mi300=?"}));
        rows.spans.back().value = 1;
        QCOMPARE(column(rows.by(UsageGrouping::GpuModel), &UsageFigures::idleGpuHours),
                 (QStringList{"h100=8", "mi300=0"}));
        QCOMPARE(rows.by(UsageGrouping::Team).capacity.models.at(1).idleHours, 0);
    }

    void aFewHoursOfReadingsGiveNoIdleHoursOfZero()
    {
        Rows rows;
        rows.addPod({}, 4, 24, 0);
        rows.spans.push_back({RecordedSpan::gpuUse, 1, {end - 2h, end}});
        QVERIFY(!rows.by(UsageGrouping::Team).total.now.idleGpuHours);
    }

    void anExporterWithoutAValidReadingLeavesItsNodeUnread()
    {
        WaitingCluster cluster;
        cluster.addNode("n0", "GPU: 8");
        cluster.occupy("n0", "GPU: 2");
        std::erase_if(cluster.snapshot().sources,
                      [](const Source &one) { return one.name == sources::gpus; });
        cluster.snapshot().sources.push_back({.name = sources::gpus, .state = SourceState::Ok});
        const auto isWhollyRead = [&](std::optional<double> utilization) {
            cluster.snapshot().gpuReadings.insert(
                "n0", std::make_shared<const NodeGpus>(NodeGpus{{{.utilization = utilization}}, end}));
            const UsageRows rows = UsageTracker(cluster.snapshot()).take(cluster.takeChanges(), end, nullptr);
            return std::ranges::any_of(rows.spans, [](const RecordedSpan &one) {
                return one.what == RecordedSpan::gpuUse && one.value == 1;
            });
        };
        QVERIFY(isWhollyRead(50) && !isWhollyRead(std::nullopt));
    }

    void aWiderRoleIsNoChange()
    {
        Rows rows;
        rows.addPod({}, 1, 30, 29);
        rows.addPod({}, 10, 6, 5);
        QCOMPARE(rows.by(UsageGrouping::Team).total.changes.gpuHours, 900);
        rows.spans = {{RecordedSpan::objects, 0, lastDay.before}, {RecordedSpan::objects, 1, lastDay.range}};
        QVERIFY(!rows.by(UsageGrouping::Team).total.changes.gpuHours);
    }

    void lostHoursAreThoseOfAttemptsWithinThePeriod()
    {
        Rows rows;
        // It was preempted as a whole, half an hour of which lies before the period, and then it succeeded.
        rows.addJob("preempted", "u1", 26, 10);
        for (const auto &[from, to] : {std::pair(26, 22), {26, 22}, {20, 10}})
            rows.addPod("preempted", 4, from, to);
        rows.attempts.push_back(
            {"preempted", FailureCause::Preempted, Blame::Cluster, {end - 26h, end - 22h}, 16, true});
        // One of its pods failed, and the others went on.
        rows.addJob("retried", "u2", 9, 1);
        rows.addPod("retried", 2, 9, 6);
        rows.addPod("retried", 2, 9, 1);
        rows.attempts.push_back(
            {"retried", FailureCause::OutOfMemory, Blame::Job, {end - 9h, end - 6h}, 6, false, "n0"});
        // It failed in the end, so its pod's first failure must not count twice.
        rows.addJob("failed", "u3", 5, 1, true);
        rows.addPod("failed", 1, 5, 1);
        rows.attempts.push_back(
            {"failed", FailureCause::Application, Blame::Job, {end - 5h, end - 4h}, 1, false, "n0"});
        rows.attempts.push_back(
            {"failed", FailureCause::OutOfMemory, Blame::Job, {end - 4h, end - 1h}, 3, false, "n0"});
        rows.addJob("undiagnosed", "u4", 3, 1, true);
        rows.addPod("undiagnosed", 1, 3, 1);

        const Usage usage = rows.by(UsageGrouping::Owner, {{"*", 2}});
        QCOMPARE(column(usage, &UsageFigures::lostGpuHours), (QStringList{"u1=16", "u2=6", "u3=4", "u4=2"}));
        QCOMPARE(usage.total.now.lostCost, 56);
        QCOMPARE(usage.failures.front().cause, FailureCause::OutOfMemory);
        QCOMPARE(usage.failures.front().jobs, 2);
        double byCause = 0;
        for (const CauseTotal &cause : usage.failures)
            byCause += cause.lostGpuHours;
        QCOMPARE(byCause, 28);
    }

    void whatAnEarlierVersionRecordedIsNotTakenForNoOwnerOrNoLoss()
    {
        Rows rows;
        rows.spans = {{RecordedSpan::objects, 1, {end - 48h, end}},
                      {RecordedSpan::detail, 1, {end - 10h, end}}};
        for (const int from : {40, 20, 5}) {
            const QByteArray job = QByteArray::number(from);
            rows.addJob(job, "u1", from, from - 1);
            rows.addPod(job, 1, from, from - 1);
        }
        rows.jobs[0].labels = "owner=u1\n";
        for (const size_t old : {0U, 1U}) {
            rows.jobs[old].owner = rows.holds[old].owner = std::nullopt;
            rows.holds[old].gpuModel.clear();
        }

        const Usage usage = rows.by(UsageGrouping::Owner, {{"h100", 4}, {"*", 1}});
        VERIFY_CONTAINS(usage.unanswered, "An earlier version");
        QCOMPARE(column(usage, &UsageFigures::lostGpuHours), (QStringList{"=?", "u1=0"}));
        QCOMPARE(column(usage, &UsageFigures::cost), (QStringList{"=?", "u1=4"}));
        QCOMPARE(usage.labelOf({}), "No owner, or not recorded");
        QCOMPARE(std::ranges::find(usage.rows, "u1", &UsageRow::name)->before.gpuHours, 1);
        QVERIFY(!usage.total.changes.gpuHours);
        QCOMPARE(rows.by(UsageGrouping::Team, {{"*", 1}}).total.now.cost, 2);
        QCOMPARE(rows.by(UsageGrouping::Team).total.changes.gpuHours, 100);
    }

    void everyGpuIsInOneColumnAndDemandGoesToItsModel()
    {
        WaitingCluster cluster;
        const QString model = "nvidia.com/gpu.product: ";
        cluster.addNode("busy", "GPU: 8", {}, model + "h100");
        cluster.addNode("cordoned", "GPU: 8", "unschedulable: true", model + "h100");
        cluster.addNode("old", "GPU: 4", {}, model + "a100");
        cluster.occupy("busy", "GPU: 6");
        cluster.occupy("cordoned", "GPU: 2");
        cluster.occupy("old", "GPU: 3");
        const auto addWaiter = [&](const QString &name, const Pods &pods) {
            cluster.addJob(name, pods);
            cluster.addPods(name, pods, unschedulable("0/3 nodes are available"));
        };
        addWaiter("tied", {1, "GPU: 8", "nodeSelector: {" + model + "h100}"});
        addWaiter("anywhere", {1, "GPU: 4"});
        addWaiter("impossible", {1, "GPU: 16"});

        Recording recording(cluster);
        recording.recordAt(end - 3h);
        recording.recordAt(end - 2h);
        recording.interrupt();
        recording.recordAt(end - 1h);
        const Capacity capacity = recordedUsageOf({end - 4h, end}).capacity;
        QCOMPARE(capacity.covered, 25.0);
        QCOMPARE(splitOf(capacity.all), "All models: 11 held, 3 free, 6 unavailable, 12 waiting");
        QCOMPARE(splitOf(capacity.models.at(0)), "h100: 8 held, 2 free, 6 unavailable, 8 waiting");
        QCOMPARE(splitOf(capacity.models.at(1)), "a100: 3 held, 1 free, 0 unavailable, 0 waiting");
        QVERIFY(!capacity.all.idleHours);
        VERIFY_CONTAINS(capacity.models.at(0).describeDemand(),
                        "for 100% of the time. That shortage came to 6 GPU-hours, and 6 more GPUs would have "
                        "covered 6 of them.");
        VERIFY_CONTAINS(capacity.all.describeDemand(), "9 more GPUs");
    }

    void capacityIsUnknownUnlessAllPodsAreSeen()
    {
        WaitingCluster cluster;
        cluster.addNode("n0");
        cluster.narrow("pods", {"a"});
        Recording recording(cluster);
        recording.recordAt(end - 3h);
        recording.recordAt(end - 2h);
        QCOMPARE(recordedUsageOf({end - 4h, end}).capacity.covered, 0);
    }

    void aWaitForQuotaBesideFreeGpusIsNoShortage()
    {
        Rows rows;
        rows.capacity = {{CapacitySpan::severalModels, lastDay.range},
                         {"h100", lastDay.range, {4, 12, 0, 8}}};
        const Capacity capacity = rows.by(UsageGrouping::Team).capacity;
        QCOMPARE(capacity.all.shortage.gpuHours, 0);
        VERIFY_CONTAINS(capacity.all.describeDemand(), "as many GPUs were free");
    }

    void theRowsOfCapacityAddUpToWhatWasSeen()
    {
        QRandomGenerator random(7);
        CapacityTracker tracker;
        std::map<Timestamp, CapacitySpan> rows;
        double expected = 0;
        double held = 0;
        for (Timestamp at = end - 2h; at < end; at += 15s) {
            held = random.bounded(4) == 0 ? random.bounded(9) : held;
            expected += held * 15;
            for (const CapacitySpan &row : tracker.take({{"h100", {held, 8 - held}}}, {at, at + 15s}))
                rows[row.span.from] = row;
        }
        GpuSplit sum;
        for (const auto &[from, row] : rows)
            sum += row.gpus.times(toSeconds(row.span.to - from));
        QCOMPARE(sum.held, expected);
        QCOMPARE(sum.all(), 8 * 7200);
        QVERIFY(rows.size() <= 48);
    }

    void aChangeOnAQuietClusterDoesNotReachBackInTime()
    {
        CapacityTracker tracker;
        tracker.take({{"h100", {8, 0}}}, {end, end + 1min});
        const CapacitySpan next = tracker.take({{"h100", {8, 8}}}, {end + 1min, end + 2min}).at(0);
        QVERIFY(next.span.from == end + 1min && next.gpus.free == 8);
    }

    void aJobThatWaitsForQuotaAndFitsNoNodeIsNoDemand()
    {
        PlayedCluster cluster;
        cluster.addGpuNodes(4);
        cluster.addQueue({.flavors = {{.nominal = 16}}});
        QVERIFY(cluster.addRunning({.name = "holder", .pods = 2, .gpus = 8}));
        cluster.addWaiting({.name = "too-large", .gpus = 16});
        cluster.addWaiting({.name = "fits", .gpus = 4});
        Recording recording(cluster);
        recording.recordAt(end - 1h);
        recording.recordAt(end);
        QCOMPARE(recordedUsageOf({end - 1h, end}).capacity.all.hours.waiting, 4.0);
    }
};

BATCHSCOPE_TEST_MAIN(TestAccounting)
#include "tst_accounting.moc"
