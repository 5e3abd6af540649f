#include "models/simulation/remedies.h"

#include "models/admission/amounts.h"
#include "models/simulation/tally.h"
#include "models/support/format.h"

#include <QLocale>

#include <numeric>
#include <ranges>

namespace batchscope {

namespace {

/// The most work that one search may take, as Play::effort counts.
constexpr qint64 mostEffort = 6'000'000;

/// How far a trial gets the job.
struct TrialResult {
    bool isLetIn = false; ///< Quota no longer holds it back.
    bool hasStarted = false;
    bool isStartKnown = false; ///< No admission check follows, and its nodes can be judged.
    std::optional<qint64> reducedPods;
    qint64 preempted = 0;
};

/// Tries changes for one waiting contender.
class Trials
{
public:
    Trials(const Cast &cast, int target, std::stop_token stop)
        : m_play(cast), m_target(target), m_stop(std::move(stop))
    {
        m_play.setDoubtedAside();
    }

    const Cast &cast() const { return m_play.cast(); }
    bool seesRivals() const { return cast().seesRivalsOf(m_target); }
    const Contender &target() const { return cast()[m_target]; }

    /// Whether the search has been stopped, or has gone on for too long.
    bool isSpent() const { return m_stop.stop_requested() || m_effort > mostEffort; }

    qint64 effort() const { return m_effort; }

    /// Plays a copy of the cluster with the change. Once `isSpent()`, every change is reported not to help.
    TrialResult with(const std::function<void(Play &)> &change)
    {
        if (isSpent())
            return {};
        Play play = m_play;
        change(play);
        play.reconsiderAll();
        Tallies tallies(cast());
        tallies.note(play.settle(cast().diagnosis().now()));
        m_effort += play.effort() + cast().size();
        const Tally &tally = tallies.of(m_target);
        // A gang's scheduler decides how many of its pods make a start.
        const bool mayStartInPart = target().gang && !target().entry;
        TrialResult result{target().waitsForQuota() ? tally.holdsQuota : tally.hasStarted,
                           tally.hasStarted && (mayStartInPart || !play.seating().wantsNodes(m_target)),
                           isStartKnownIn(play), reducedPodsOf(target(), tally)};
        for (int contender = 0; contender < cast().size(); ++contender)
            result.preempted +=
                losesQuota(cast()[contender], tallies.of(contender)) && tallies.of(contender).wasEvicted ? 1
                                                                                                         : 0;
        return result;
    }

private:
    bool isStartKnownIn(const Play &play) const
    {
        const Seating &seating = play.seating();
        const auto isCounted = [&](const Seating::Party &party) { return seating.shapeOf(party).isCounted; };
        return play.onwardFrom(m_target) == JobGate::Onward::Nodes && seating.space().knowsFree() &&
               std::ranges::all_of(seating.partiesOf(m_target), isCounted);
    }

    Play m_play;
    int m_target;
    std::stop_token m_stop;
    qint64 m_effort = 0;
};

/// `condition` is a clause that can follow "if".
QString describe(const TrialResult &result, const QString &condition, const Trials &trials)
{
    QStringList sentences{
        (!result.hasStarted ? tr("It would be admitted now if %1, but some of its pods would find no node.")
         : result.isStartKnown
             ? tr("It would start now if %1.")
             : tr("It would be let in now if %1. It is not known when its pods would then start."))
            .arg(condition)};
    if (result.reducedPods)
        sentences.append(tr("It would get only %1.").arg(countOf(*result.reducedPods, "pod", "pods")));
    if (result.preempted > 0)
        sentences.append(tr("That would preempt %1.").arg(countOf(result.preempted, "job", "jobs")));
    if (!trials.seesRivals())
        sentences.append(tr("That leaves out the jobs that your role cannot read, which could come first."));
    return plainLine(sentences.join(u' '));
}

/// More of one quota, in whole devices, cores or gibibytes.
struct Raise {
    QString queue;
    const Quota *quota = nullptr;
    qint64 steps = 0;

    ResourceName resource() const { return ResourceName(quota->resource); }
    Quantity extra() const
    {
        return Quantity::fromUnits(resource().isInBytes() ? qint64(1) << 30 : 1).times(steps);
    }
    Quantity nominal() const { return quota->nominal.value_or(Quantity()) + extra(); }
};
using Raises = std::vector<Raise>;

TrialResult tryWith(const Raises &raises, Trials &trials)
{
    return trials.with([&](Play &play) {
        for (const Raise &raise : raises) {
            if (raise.steps > 0)
                play.setNominal({trials.target().queue.scheduler, raise.queue}, raise.quota->flavor,
                                raise.quota->resource, raise.nominal());
        }
    });
}

/// The fewest steps of `raise` with which the job is admitted. More quota can help less, since a larger job
/// ahead may then take it. So each amount is tried in turn, for as long as that is cheap. After that the
/// amount doubles, and a binary search follows.
qint64 leastStepsOf(Raise &raise, const Raises &raises, Trials &trials)
{
    const qint64 endOfCounting = std::min(trials.effort() + mostEffort / 8, mostEffort / 2);
    constexpr qint64 mostCounted = 2048;
    qint64 enough = raise.steps;
    for (qint64 tooFew = -1; enough - tooFew > 1;) {
        const bool counts = trials.effort() < endOfCounting && tooFew < mostCounted;
        raise.steps = std::min(std::max(counts ? 0 : 2 * tooFew, tooFew + 1), std::midpoint(tooFew, enough));
        (tryWith(raises, trials).isLetIn ? enough : tooFew) = raise.steps;
    }
    return enough;
}

/// The smallest raises with which the job is admitted. It starts from plenty of each quota, and lowers one
/// quota at a time. Empty if plenty does not help, or if the search was cut short.
Raises leastOf(Raises raises, Trials &trials)
{
    constexpr qint64 plenty = qint64(1) << 24;
    for (Raise &raise : raises)
        raise.steps = plenty;
    if (!tryWith(raises, trials).isLetIn)
        return {};
    // Lower the devices first. Plenty of devices would admit other jobs too, and their CPU and memory would
    // inflate the other raises.
    std::ranges::stable_partition(raises, [](const Raise &one) { return one.resource().isDevice(); });
    for (Raise &raise : raises)
        raise.steps = leastStepsOf(raise, raises, trials);
    const bool isCutShort = std::ranges::count(raises, plenty, &Raise::steps) > 0;
    std::erase_if(raises, [isCutShort](const Raise &one) { return isCutShort || one.steps == 0; });
    return raises;
}

/// The sets of quotas that could be raised. Each set has one flavor of the resource group with devices, and
/// every flavor of the other groups.
std::vector<Raises> choicesIn(const QueueRecord &queue)
{
    const auto device = std::ranges::find_if(
        queue.quotas, [](const Quota &one) { return ResourceName(one.resource).isDevice(); });
    const int group = device == queue.quotas.end() ? 0 : device->group;
    std::vector<Raises> choices;
    QStringList flavors;
    for (const Quota &chosen : queue.quotas) {
        if (chosen.group != group || flavors.contains(chosen.flavor))
            continue;
        flavors.append(chosen.flavor);
        Raises &raises = choices.emplace_back();
        // List the quotas in reverse, so that later flavors are lowered first. The raise then stays with the
        // flavor that the scheduler tries first.
        for (const Quota &quota : queue.quotas | std::views::reverse) {
            if (quota.nominal && (quota.group != group || quota.flavor == chosen.flavor))
                raises.push_back({queue.name, &quota});
        }
    }
    return choices;
}

/// The quotas of the queue's parents, from the top down. Under a scheduler that gates pods, each parent
/// limits the queue too.
Raises choicesAbove(const QString &queue, const QueueTree &tree)
{
    Raises raises;
    const QStringList parents = tree.above(queue);
    for (const QString &name : parents | std::views::reverse) {
        const QueueRecord *parent = tree.queue(name);
        for (const Raises &choice : parent ? choicesIn(*parent) : std::vector<Raises>())
            raises.insert(raises.end(), choice.begin(), choice.end());
    }
    return raises;
}

/// A clause on the raises of that queue.
QString describeRaisesOf(const QString &queue, const Raises &raises)
{
    QMap<QString, QStringList> amountsByFlavor;
    bool raisesLimit = false;
    for (const Raise &raise : raises) {
        if (raise.queue != queue)
            continue;
        amountsByFlavor[raise.quota->flavor].append(describeAmount(raise.resource(), raise.extra()));
        raisesLimit |= !raise.quota->nominalIsCeiling && raise.quota->ceilingFollows(raise.nominal());
    }
    QStringList phrases;
    for (const auto &[flavor, amounts] : amountsByFlavor.asKeyValueRange()) {
        const QString all = QLocale(QLocale::English).createSeparatedList(amounts);
        phrases.append(flavor.isEmpty() ? all : tr("%1 in %2").arg(all, flavor));
    }
    return (raisesLimit ? tr("the quota of %1 rose by %2, and its upper limit as far")
                        : tr("the quota of %1 rose by %2"))
        .arg(queue, phrases.join(tr(", and by ")));
}

Remedy remedyOf(const Raises &raises, const TrialResult &result, const Trials &trials)
{
    Remedy remedy{Remedy::Kind::MoreQuota};
    QStringList clauses;
    for (const Raise &raise : raises) {
        const QueueId queue{trials.target().queue.scheduler, raise.queue};
        remedy.changes.emplace_back(SetQuota{QString::fromUtf8(queue.key()), raise.quota->flavor,
                                             raise.quota->resource, raise.nominal()});
        clauses.append(describeRaisesOf(raise.queue, raises));
    }
    clauses.removeDuplicates();
    remedy.description = describe(result, clauses.join(tr(", and if ")), trials);
    return remedy;
}

std::optional<Remedy> findMoreQuota(Trials &trials)
{
    const Contender &target = trials.target();
    if (target.queue.name.isEmpty() || (target.entry && target.entry->holdsQuota))
        return std::nullopt;
    const QueueTree &tree = trials.cast().diagnosis().queues().domainOf(target.queue.scheduler).tree;
    const QueueRecord *queue = tree.queue(target.queue.name);
    const Raises above = target.entry ? Raises() : choicesAbove(target.queue.name, tree);
    std::optional<Remedy> best;
    std::tuple<bool, qint64, qint64> lowestCost;
    for (Raises &choice : queue ? choicesIn(*queue) : std::vector<Raises>()) {
        choice.insert(choice.begin(), above.begin(), above.end());
        const Raises raises = leastOf(choice, trials);
        const TrialResult result = raises.empty() ? TrialResult() : tryWith(raises, trials);
        std::tuple cost(!result.hasStarted, qint64(0), qint64(0));
        for (const Raise &raise : raises)
            (raise.resource().isDevice() ? std::get<1>(cost) : std::get<2>(cost)) += raise.steps;
        if (result.isLetIn && (!best || cost < lowestCost)) {
            best = remedyOf(raises, result, trials);
            lowestCost = cost;
        }
    }
    return best;
}

TrialResult tryWithout(const std::vector<const Job *> &ended, Trials &trials)
{
    return trials.with([&](Play &play) {
        for (const Job *job : ended) {
            for (const int part : trials.cast().partsOf(job->record->uid))
                play.end(part);
        }
    });
}

/// Finds a set of the idle jobs whose end starts the waiting job. It begins by ending them all, and then
/// spares as many as it can, the largest first. It tries ever smaller batches, and at last single jobs.
std::optional<Remedy> findIdleToEnd(std::vector<const Job *> ended, Trials &trials)
{
    std::ranges::sort(ended, {},
                      [](const Job *one) { return std::pair(-one->gpusHeld.value_or(0), one->record->uid); });
    TrialResult result = ended.empty() ? TrialResult() : tryWithout(ended, trials);
    if (!result.hasStarted)
        return std::nullopt;
    for (std::ptrdiff_t run = std::ssize(ended) / 2; run > 0;) {
        const size_t before = ended.size();
        for (std::ptrdiff_t first = 0; first < std::ssize(ended);) {
            std::vector<const Job *> fewer = ended;
            fewer.erase(fewer.begin() + first, fewer.begin() + std::min(first + run, std::ssize(fewer)));
            if (const TrialResult tried = tryWithout(fewer, trials); tried.hasStarted) {
                ended = std::move(fewer);
                result = tried;
            } else {
                first += run;
            }
        }
        run = run == 1 && ended.size() < before ? 1 : run / 2;
    }
    // A search that was cut short may name jobs that need not end, so it gives no remedy.
    if (trials.isSpent())
        return std::nullopt;
    Remedy remedy{Remedy::Kind::EndIdleJobs};
    QStringList names;
    for (const Job *job : ended) {
        remedy.changes.emplace_back(FinishJob{NamedJob::of(*job->record)});
        names.append(job->record->qualifiedName());
    }
    constexpr qsizetype mostNamed = 8;
    const QString condition =
        names.size() == 1 ? tr("the idle job %1 ended") : tr("these idle jobs ended: %1");
    remedy.description = describe(result, condition.arg(shortList(names, mostNamed)), trials);
    return remedy;
}

} // namespace

QString keyOf(Remedy::Kind kind)
{
    return kind == Remedy::Kind::MoreQuota ? u"more-quota"_s : u"end-idle-jobs"_s;
}

std::vector<Remedy> findRemedies(const Snapshot &snapshot, const Uid &job, const std::vector<Uid> &idleJobs,
                                 Timestamp now, const std::stop_token &stop)
{
    const JobIndex jobs(snapshot);
    const Diagnosis diagnosis(snapshot, jobs, now);
    const Cast cast(diagnosis);
    const QList<int> parts = cast.partsOf(job);
    const auto target = std::ranges::find_if(
        parts, [&](int part) { return cast[part].waitsForQuota() || !cast[part].unplaced.empty(); });
    if (target == parts.end())
        return {};
    Trials trials(cast, *target, stop);
    const TrialResult unchanged = trials.with([](Play & /*play*/) {});
    if (unchanged.hasStarted)
        return {};

    std::vector<const Job *> idle;
    for (const Uid &uid : idleJobs) {
        if (const QList<int> own = cast.partsOf(uid); !own.isEmpty() && uid != job)
            idle.push_back(cast[own.first()].job);
    }
    // The search for quota may use up the effort, so it comes last.
    const std::optional<Remedy> byEnding = findIdleToEnd(std::move(idle), trials);
    std::vector<Remedy> remedies;
    for (const std::optional<Remedy> &remedy :
         {unchanged.isLetIn ? std::nullopt : findMoreQuota(trials), byEnding}) {
        if (remedy)
            remedies.push_back(*remedy);
    }
    return remedies;
}

} // namespace batchscope
