#include "models/simulation/fates.h"

#include <deque>

namespace batchscope {

namespace {

/// Reads a settled play, job by job.
class FateReader
{
public:
    FateReader(const Play &play, const Tallies &tallies)
        : m_play(play),
          m_cast(play.cast()),
          m_tallies(tallies),
          m_inLine(size_t(m_cast.size())),
          m_after(m_cast.diagnosis().after(play.queues(), play.seating().space(), lineUp()))
    {
    }

    JobFate fateOf(const Job &job) const;

private:
    std::vector<const QueueEntry *> lineUp();
    void addPart(JobFate &fate, int part) const;
    void addFlavors(JobFate &fate, int part) const;
    std::optional<bool> isPlaced(int part) const;
    std::shared_ptr<const Waiting> waitOf(const Job &job, const QList<int> &parts) const;
    Waiting waitForNodes(int part) const;

    const Play &m_play;
    const Cast &m_cast;
    const Tallies &m_tallies;
    std::deque<QueueEntry> m_entries;
    /// Each contender's entry in `m_entries`. Null if the contender is in no line at the end.
    std::vector<const QueueEntry *> m_inLine;
    Diagnosis m_after;
};

/// Copies the entries that wait at the end of the play. A scheduler's verdict is about the real cluster, so a
/// copy keeps it only if the model cannot work it out again.
std::vector<const QueueEntry *> FateReader::lineUp()
{
    std::vector<const QueueEntry *> entries;
    for (int part = 0; part < m_cast.size(); ++part) {
        const Contender &contender = m_cast[part];
        const Tally &tally = m_tallies.of(part);
        const bool waits = contender.entry
                               ? !tally.holdsQuota && contender.entry->state != EntryState::Held
                               : contender.gang && contender.gang->waitsInLine() && !tally.hasStarted;
        if (!waits || tally.isEnded)
            continue;
        QueueEntry &entry = m_entries.emplace_back(contender.entry ? *contender.entry : *contender.gang);
        entry.state = EntryState::Waiting;
        entry.holdsQuota = false;
        entry.priority = contender.entry ? contender.priority : contender.podPriority;
        entry.priorityClass.reset();
        constexpr std::array passing{EntryVerdict::None, EntryVerdict::LacksQuota, EntryVerdict::NeverFits,
                                     EntryVerdict::Preempting};
        if (!tally.isDoubted && std::ranges::count(passing, entry.verdict) > 0 &&
            m_play.queues().domainOf(entry).tree.knowsLendersOf(contender.queue.name)) {
            entry.verdict = EntryVerdict::None;
            entry.message.clear();
        }
        if (tally.wasEvicted && tally.preemptor >= 0) {
            entry.rare.edit().evictedAt = m_cast.diagnosis().now();
            entry.rare.edit().evictionReason = u"Preempted"_s;
        }
        entries.push_back(m_inLine[size_t(part)] = &entry);
    }
    return entries;
}

std::optional<bool> FateReader::isPlaced(int part) const
{
    const Seating &seating = m_play.seating();
    if (m_play.onwardFrom(part) == JobGate::Onward::OtherCluster || !seating.knowsPodsOf(part) ||
        m_cast[part].bypassesModel)
        return std::nullopt;
    std::optional<bool> placed = !m_tallies.of(part).isDoubted;
    for (const Seating::Party &party : seating.partiesOf(part)) {
        const PodShape &shape = seating.shapeOf(party);
        if (party.unplaced > 0 && seating.space().fit(shape.pod).verdict != Fit::Verdict::Unknown)
            return false;
        if (party.unplaced > 0 || !shape.isCounted)
            placed.reset();
    }
    return placed;
}

void FateReader::addFlavors(JobFate &fate, int part) const
{
    const QueueEntry *entry = m_cast[part].entry;
    if (!entry)
        return;
    for (const QuotaLedger::Debit &debit : m_play.gate()->heldBy(part)) {
        const QuotaLedger::Slot &slot = m_play.ledger()->slotOf(debit.account);
        // Pod sets may get different flavors of one resource.
        QString &flavors = fate.flavors[slot.resource];
        if (!flavors.split(u',').contains(slot.flavor))
            flavors += flavors.isEmpty() ? slot.flavor : u',' + slot.flavor;
    }
    fate.reducedPods = reducedPodsOf(m_cast[part], m_tallies.of(part));
}

void FateReader::addPart(JobFate &fate, int part) const
{
    const Contender &contender = m_cast[part];
    const Tally &tally = m_tallies.of(part);
    const bool gains = gainsQuota(contender, tally);
    const bool regains = !gains && tally.wasEvicted && tally.holdsQuota;
    const bool loses = losesQuota(contender, tally);
    const bool isDisplaced = tally.isDisplaced && !tally.isEnded;
    const bool isScheduled = tally.hasStarted && !gains && !regains && !tally.isDisplaced;
    const bool isFirstToMove =
        !fate.isAdmitted && !fate.isReadmitted && !fate.isDisplaced && !fate.isScheduled;
    fate.queue = contender.queue;
    fate.isNew = contender.isNew;
    fate.isFinished = tally.isEnded;
    fate.isAdmitted |= gains;
    fate.isReadmitted |= regains;
    fate.isPreempted |= loses;
    fate.isDisplaced |= isDisplaced;
    fate.isScheduled |= isScheduled;
    if (gains || regains)
        addFlavors(fate, part);
    if (tally.hasStarted)
        fate.podsLeftWaiting += podCountOf(m_play.seating().unplacedOf(part));
    if (gains || regains || isDisplaced || isScheduled) {
        const std::optional<bool> placed = loses ? false : isPlaced(part);
        fate.isPlaced = isFirstToMove || fate.isPlaced == true || placed == false ? placed : fate.isPlaced;
    }
    if (loses || regains) {
        const Contender *preemptor = tally.preemptor < 0 ? nullptr : &m_cast[tally.preemptor];
        const Job *job =
            preemptor ? preemptor->job : m_cast.diagnosis().jobs().ownerOf(contender.entry->rare->preemptor);
        fate.preemptor = job         ? job->record->qualifiedName()
                         : preemptor ? preemptor->entry->qualifiedName()
                                     : QString();
    }
}

Waiting FateReader::waitForNodes(int part) const
{
    const Seating &seating = m_play.seating();
    const Contender &contender = m_cast[part];
    const Demand unplaced = seating.unplacedOf(part);
    Waiting waiting{.stage = Stage::Scheduling, .since = m_cast.diagnosis().now(), .queue = contender.queue};
    if (m_play.podLines().obstacleOf(part) == Seating::Outcome::LacksQuota) {
        const Queues::Domain &domain = m_after.queues().domainOf(*contender.gang);
        Decision decision = domain.rules->decide(seating.candidateOf(part, seating.gangOf(part), unplaced),
                                                 m_after.situationOf(domain, domain.tree));
        waiting.stage = decision.reasons.empty() ? Stage::Quota : decision.stage;
        waiting.reasons = decision.reasons.empty()
                              ? std::vector<Reason>{{Cause::QuotaShort, contender.gang->queueName}}
                              : std::move(decision.reasons);
        return waiting;
    }
    for (const PodSet &pods : unplaced)
        std::ranges::move(reasonsIn(seating.space().fit(pods),
                                    pods.name.isEmpty() ? contender.job->record->name : pods.name, pods),
                          std::back_inserter(waiting.reasons));
    if (waiting.reasons.empty())
        waiting.reasons.push_back(
            findGangMisfit(unplaced, seating.leastFor(part), seating.space())
                .value_or(Reason{.cause = Cause::GangDoesNotFit, .pods = seating.leastFor(part)}));
    return waiting;
}

std::shared_ptr<const Waiting> FateReader::waitOf(const Job &job, const QList<int> &parts) const
{
    bool hasMoved = false;
    for (const int part : parts) {
        const Tally &tally = m_tallies.of(part);
        const QueueEntry *inLine = m_inLine[size_t(part)];
        const bool wantsNodes = m_play.seating().wantsNodes(part);
        if (inLine && !wantsNodes)
            return std::make_shared<const Waiting>(m_after.examineEntry(job, *inLine));
        const bool moves = tally.hasStarted || tally.wasEvicted || tally.isDisplaced || tally.isEnded ||
                           !tally.grants.empty();
        if (wantsNodes && (inLine || moves || job.waitingPods.empty())) {
            Waiting waiting = waitForNodes(part);
            waiting.position = inLine ? m_after.placeOf(*inLine).position : std::nullopt;
            waiting.since = inLine ? inLine->queuedAt : waiting.since;
            return std::make_shared<const Waiting>(std::move(waiting));
        }
        hasMoved = hasMoved || moves;
    }
    return hasMoved ? nullptr : m_after.examine(job);
}

JobFate FateReader::fateOf(const Job &job) const
{
    JobFate fate{.record = job.record, .gpus = job.size->gpus, .stateNow = job.state, .owner = job.owner()};
    const QList<int> parts = m_cast.partsOf(job.record->uid);
    for (const int part : parts)
        addPart(fate, part);
    fate.waiting = waitOf(job, parts);
    return fate;
}

QuotaShift::Level levelOf(const QuotaShift &shift, const Quota &stated, const Play &play)
{
    const QueueTree &tree = play.queues().domainOf(shift.queue.scheduler).tree;
    const QuotaLedger &ledger = tree.ledger();
    const QString &name = shift.queue.name;
    const QuotaLedger::Account &account = ledger.account(ledger.accountOf(
        shift.isCohort ? ledger.cohortNamed(name) : ledger.queueNamed(name), stated.flavor, stated.resource));
    // What the queues of a cohort use is not measured against the cohort's own quota.
    if (shift.isCohort)
        return {account.nominal};
    return {tree.quotaOf(name, stated.flavor, stated.resource).value_or(stated).nominal,
            account.isUseKnown ? std::optional(account.used) : std::nullopt};
}

} // namespace

std::vector<JobFate> fatesIn(const Play &play, const Tallies &tallies)
{
    const FateReader reader(play, tallies);
    std::vector<JobFate> fates;
    for (const Job *job : play.cast().diagnosis().jobs().jobs()) {
        if (isFinished(job->state))
            continue;
        JobFate fate = reader.fateOf(*job);

        if (fate.changes() || fate.waiting)
            fates.push_back(std::move(fate));
    }
    std::ranges::sort(fates, {}, [](const JobFate &one) {
        return std::tuple(!one.changes(), QStringView(one.record->namespaceName),
                          QStringView(one.record->name), one.record->framework->index);
    });
    return fates;
}

std::vector<QuotaShift> shiftsBetween(const Play &before, const Play &after)
{
    std::vector<QuotaShift> shifts;
    for (const Queues::Domain &domain : after.queues().domains()) {
        const SchedulerId scheduler = domain.state->info.id;
        for (const QuotaLedger::Member &member : domain.tree.ledger().members()) {
            for (const Quota &stated : member.record ? member.record->quotas : std::vector<Quota>()) {
                QuotaShift shift{{scheduler, member.name}, !member.isQueue, stated.flavor, stated.resource};
                shift.before = levelOf(shift, stated, before);
                shift.after = levelOf(shift, stated, after);
                if (shift.before != shift.after)
                    shifts.push_back(std::move(shift));
            }
        }
    }
    std::ranges::stable_partition(
        shifts, [](const QuotaShift &one) { return one.before.nominal != one.after.nominal; });
    return shifts;
}

} // namespace batchscope
