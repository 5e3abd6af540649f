#include "models/admission/queuelines.h"

namespace batchscope {
namespace {

struct InLine {
    const QueueEntry *entry = nullptr;
    std::optional<qint64> priority;
    std::optional<Timestamp> orderedAt;
    std::optional<qint64> position;
};
using Line = std::vector<InLine>;

bool standsBefore(const InLine &one, const InLine &other)
{
    if (one.priority != other.priority)
        return one.priority > other.priority;
    return one.orderedAt != other.orderedAt ? one.orderedAt < other.orderedAt
                                            : one.entry->uid < other.entry->uid;
}

/// Whether the line's order is known. If all entries have the same PriorityClass, they go by age, even if
/// that class cannot be read.
bool knowsPriorities(const Line &line)
{
    const auto hasFirstClass = [&](const InLine &one) {
        return one.entry->priorityClass == line.front().entry->priorityClass;
    };
    return std::ranges::all_of(line, [](const InLine &one) { return one.priority.has_value(); }) ||
           std::ranges::all_of(line, hasFirstClass);
}

/// Puts the line into the order that the scheduler reported, which is up to a minute old. Entries move up for
/// those that have left since the report. Entries that have arrived since are placed by priority and age.
Line inReportedOrder(const Line &ours, const std::vector<ReportedPlace> &reported, bool seesEveryEntry)
{
    QHash<Uid, const InLine *> unreported;
    for (const InLine &one : ours)
        unreported.insert(one.entry->uid, &one);
    std::vector<const InLine *> stillThere;
    stillThere.reserve(reported.size());
    for (const ReportedPlace &place : reported)
        stillThere.push_back(unreported.take(place.entry));
    Line newcomers = ours;
    std::erase_if(newcomers, [&](const InLine &one) { return !unreported.contains(one.entry->uid); });

    Line line;
    qint64 shift = 0;
    auto newcomer = newcomers.begin();
    for (size_t i = 0; i < reported.size(); ++i) {
        if (!stillThere[i]) {
            shift -= reported[i].entry.isEmpty() ? 0 : 1;
            continue;
        }
        // An unlisted entry overtakes only if it was queued after the report. An older one lies beyond the
        // end of the report.
        const auto hasOvertaken = [&](const InLine &one) {
            return standsBefore(one, *stillThere[i]) && one.entry->queuedAt > reported[i].seenAt;
        };
        for (; newcomer != newcomers.end() && hasOvertaken(*newcomer); ++newcomer)
            line.emplace_back(*newcomer).position = reported[i].position + shift++;
        line.emplace_back(*stillThere[i]).position = reported[i].position + shift;
    }
    qint64 last = reported.back().position + shift;
    for (; newcomer != newcomers.end(); ++newcomer)
        line.emplace_back(*newcomer).position = seesEveryEntry ? std::optional(++last) : std::nullopt;
    return line;
}

} // namespace

std::optional<qint64> priorityOf(const QueueEntry &entry, const Snapshot &snapshot)
{
    if (!entry.priorityClass)
        return entry.priority;
    if (const PriorityClassRecord *named = snapshot.priorityClasses.totals().find(*entry.priorityClass))
        return named->value;
    if (snapshot.source(sources::priorityClasses).coverageOf({}) != Coverage::All)
        return std::nullopt;
    for (const auto &record : snapshot.priorityClasses.records()) {
        if (record->isDefault)
            return record->value;
    }
    return entry.priority;
}

void QueueLines::add(const Scheduler &rules, const Situation &situation,
                     const std::vector<const QueueEntry *> &waiting)
{
    const SchedulerState &state = situation.state;
    QHash<QString, Line> lines;
    for (const QueueEntry *entry : waiting)
        lines[rules.queueOf(*entry, situation.tree)].push_back(
            {entry, priorityOf(*entry, situation.snapshot), entry->orderedAt});

    const bool seesEveryEntry = situation.snapshot.source(state.info.entrySource).coverage == Coverage::All;
    for (auto [queue, line] : lines.asKeyValueRange()) {
        if (queue.isEmpty() || (!situation.tree.queue(queue) && situation.tree.knowsAllQueues()))
            continue;
        std::ranges::sort(line, standsBefore);
        const auto reported = state.reportedLines.constFind(queue);
        if (reported != state.reportedLines.cend() && !reported->empty()) {
            line = inReportedOrder(line, *reported, seesEveryEntry);
        } else if (seesEveryEntry && knowsPriorities(line)) {
            for (qint64 position = 1; InLine & one : line)
                one.position = position++;
        }

        const QueueRecord *record = situation.tree.queue(queue);
        const bool hasHead = seesEveryEntry && record && record->isStrictFifo;
        const QueueEntry *head = nullptr;
        for (const InLine &one : line) {
            m_places.insert(one.entry, {queue, one.position, head});
            if (hasHead && !head && rules.isTriedInTurn(*one.entry, situation))
                head = one.entry;
        }
    }
}

} // namespace batchscope
