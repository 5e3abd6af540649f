#include "models/demo/pastusage.h"

#include "models/demo/manifests.h"
#include "models/demo/pastcapacity.h"
#include "models/demo/simulation.h"
#include "models/nodes/nodehealth.h"

namespace batchscope::demo {

namespace {

Duration around(Duration typical, QRandomGenerator &random)
{
    return std::chrono::duration_cast<Duration>(typical * (0.3 + random.bounded(1.4)));
}

void addJob(UsageRows &rows, const Profile &profile, const Habit &habit, Timestamp created,
            QRandomGenerator &random)
{
    const Uid uid = QByteArray::number(qint64(rows.jobs.size()));
    const int gpus = habit.gpusPerPod * (1 + random.bounded(habit.mostPods));
    const bool isQueued =
        random.generateDouble() < habit.queuedShare && !profile.enabledIntegrations.isEmpty();
    const Timestamp started = created + around(20s + 4s * gpus * (random.bounded(12) == 0 ? 12 : 1), random);
    const Timestamp ended = started + around(habit.typicalRun * 4 / 5, random);
    rows.jobs.push_back({uid,
                         resourceOf(habit.kind).name(),
                         habit.team,
                         habit.names.first(),
                         isQueued ? habit.team : QString(),
                         {},
                         MultiKueueRole::None,
                         created,
                         started,
                         ended,
                         random.bounded(7) == 0});
    rows.jobs.back().owner = ownerOfJob(habit.team, QString::fromLatin1(uid));
    if (const Duration wait = started - created; isQueued && wait > 1min) {
        QRandomGenerator own(quint32(rows.jobs.size()));
        const Duration likely = around(wait, own);
        rows.forecasts.push_back(
            {.job = uid,
             .namespaceName = habit.team,
             .madeAt = created,
             .spread = {created + likely / 2, created + likely, created + likely * 12 / 5},
             .startedAt = started});
    }
    if (gpus == 0)
        return;
    rows.holds.push_back({uid, uid, habit.team, {}, double(gpus), started, ended});
    rows.holds.back().gpuModel = poolOfPastRun(profile, rows.jobs.back(), gpus).gpuModel();
    rows.holds.back().owner = QString();
    if (profile.hasMetrics && random.bounded(6 + 4 * habit.gpusPerPod) == 0)
        rows.idle.push_back({uid, {{started, ended}, double(gpus)}});
}

} // namespace

std::vector<TimeRange> recordedTimes(Timestamp now)
{
    return {{now - 15 * 24h, floorTo(now - 110h, 1h)}, {floorTo(now - 98h, 1h), now}};
}

const Pool &poolOfPastRun(const Profile &profile, const JobRun &run, double gpus)
{
    // The teams prefer the first pool, which has the newest GPUs, a little more than its size allows.
    constexpr int percentOnFirst = 76;
    const bool hasOtherGpus = profile.pools.size() > 2;
    if (gpus <= 0)
        return profile.pools.back();
    return profile.pools.at(hasOtherGpus && qChecksum(run.uid) % 100 >= percentOnFirst ? 1 : 0);
}

QString nodeOfPastRun(const Profile &profile, const JobRun &run, double gpus)
{
    const Pool &pool = poolOfPastRun(profile, run, gpus);
    return nodeNameOf(profile, pool, qChecksum(QByteArray(run.uid + "node")) % pool.nodes);
}

JobRun asPastRun(JobRun run)
{
    run.name += u'-' + QString::fromLatin1(run.uid);
    run.uid.prepend("past-");
    return run;
}

UsageRows inventUsage(const Profile &profile, Timestamp now)
{
    const Timestamp first = now - 15 * 24h;
    QRandomGenerator random(profile.seed);
    UsageRows rows;
    double weights = 0;
    for (const Habit &habit : profile.habits)
        weights += habit.weight;

    std::map<QString, double> demand;
    for (const Habit &habit : profile.habits) {
        const double perSecond = habit.weight / weights / toSeconds(profile.betweenArrivals);
        const double growth = random.bounded(0.7) - 0.3;
        for (Timestamp at = first; at < now;) {
            addJob(rows, profile, habit, at, random);
            const double pace = perSecond * (1 - growth * toSeconds(now - at) / toSeconds(now - first));
            at += Duration(qRound64(random.bounded(2000.0) / pace));
        }
        if (habit.queuedShare > 0 && !profile.enabledIntegrations.isEmpty())
            demand[habit.team] +=
                perSecond * toSeconds(habit.typicalRun) * habit.gpusPerPod * (habit.mostPods + 1) / 2;
    }
    inventCapacity(rows, profile, recordedTimes(now));
    if (const Pool &pool = profile.pools.front(); profile.hasStuckJobs) {
        rows.spans.push_back(
            {RecordedSpan::faulty + nodeNameOf(profile, pool, 5) + u' ' + keyOf(NodeProblem::Kind::RowRemap),
             double(pool.gpus),
             {now - 50h, now}});
        rows.spans.push_back(
            {RecordedSpan::faulty + nodeNameOf(profile, pool, 21) + u' ' + keyOf(NodeProblem::Kind::NotReady),
             double(pool.gpus),
             {now - 77h, now - 68h}});
    }
    for (const TimeRange span : recordedTimes(now)) {
        rows.spans.push_back({RecordedSpan::detail, 1, span});
        rows.spans.push_back({RecordedSpan::objects, 1, span});
        if (profile.hasMetrics)
            rows.spans.push_back({RecordedSpan::gpuUse, 1, span});
        for (const auto &[team, gpus] : demand)
            rows.spans.push_back({RecordedSpan::quota + team, std::ceil(gpus / 8) * 8, span});
    }
    return rows;
}

std::vector<PastRun> inventRuns(const Profile &profile)
{
    constexpr int runsOfEach = 30;
    QRandomGenerator random(profile.seed);
    std::vector<PastRun> runs;
    for (const Habit &habit : profile.habits) {
        for (const QString &name : habit.names) {
            for (int run = 0; run < runsOfEach; ++run)
                runs.push_back({{resourceOf(habit.kind).name(), habit.team, name, habit.team},
                                around(habit.typicalRun, random)});
        }
    }
    return runs;
}

} // namespace batchscope::demo
