#include "app/commands/reportsummary.h"

#include "app/commands/texttable.h"
#include "models/analysis/headlines.h"
#include "models/simulation/forecastwording.h"
#include "models/support/format.h"
#include "models/support/shortnames.h"

namespace batchscope {

namespace {

QStringList totalsAsLines(const Analysis &analysis)
{
    using Of = Headline::Of;
    const std::vector<Headline> all = allHeadlinesOf(analysis);
    const auto of = [&](Of which, const QString &text) {
        const Headline &one = all.at(size_t(which));
        return text.arg(one.value() + (one.amount && one.isPartial ? u"+"_s : QString()));
    };
    const auto count = [](Coverage coverage, qint64 amount) {
        return coverage == Coverage::None
                   ? unknownMark()
                   : formatCount(amount) + (coverage == Coverage::Some ? u"+"_s : QString());
    };
    const auto backlogged =
        std::ranges::count_if(analysis.queues.rows, [](const QueueRow &queue) { return queue.pending > 0; });
    const auto line = [](const QString &name, const QStringList &parts) {
        return name.leftJustified(8) + parts.join(u", ");
    };

    QStringList lines;
    if (headlinesOf(analysis).front().of == Of::HeldGpus) {
        lines << line(tr("GPUs"), {of(Of::HeldGpus, tr("%1 held")), of(Of::FreeGpus, tr("%1 free")),
                                   of(Of::UnavailableGpus, tr("%1 unavailable"))})
              << line({}, {of(Of::BusyGpus, tr("%1 really busy")), all.at(size_t(Of::IdleGpus)).amount
                                                                       ? of(Of::IdleGpus, tr("%1 held idle"))
                                                                       : tr("idle GPUs unknown")});
        if (const QString cards = analysis.nodeTotals.describeCards(); !cards.isEmpty())
            lines << line({}, {cards});
    }
    lines << line(tr("Jobs"), {of(Of::RunningJobs, tr("%1 running")), of(Of::WaitingJobs, tr("%1 waiting")),
                               of(Of::FailedJobs, tr("%1 failed in the last %2 (not counting deleted jobs)"))
                                   .arg(formatAge(recentTime))});
    for (const auto &[job, forecast] : analysis.longestWaits | std::views::take(1))
        lines << line(
            {}, {tr("Longest forecast wait: %1 (start: %2)")
                     .arg(plainLine(job->qualifiedName()), describeAsEstimate(*forecast, analysis.at))});
    return lines
           << line(tr("Queues"),
                   {tr("%1 in all").arg(count(analysis.queues.coverage, std::ssize(analysis.queues.rows))),
                    tr("%1 with queued jobs").arg(count(analysis.queues.coverage, backlogged))})
           << line(tr("Nodes"),
                   {tr("%1 in all").arg(count(analysis.nodes.coverage, std::ssize(analysis.nodes.rows))),
                    tr("%1 with usage readings")
                        .arg(count(analysis.nodes.coverage, analysis.nodeTotals.sampled))})
           << line({}, {of(Of::Cpu, tr("Those use %1 of their CPU")),
                        of(Of::Memory, tr("and %1 of their memory"))});
}

} // namespace

QString summaryOf(const Analysis &analysis, std::optional<int> width)
{
    constexpr qsizetype mostLines = 20;
    const std::vector<AttentionItem> &items = analysis.attention;
    QStringList lines = totalsAsLines(analysis);
    if (lines.join(QString()).contains(u'+'))
        lines.append(tr("A + marks a figure that is partial."));
    const auto snoozed = std::ranges::count_if(
        analysis.findings.rows, [&](const Finding &one) { return analysis.isSnoozed(one.id()); });
    if (snoozed > 0)
        lines.append(countOf(snoozed, "finding is snoozed.", "findings are snoozed."));
    lines << QString() << (items.empty() ? tr("Nothing needs attention.") : tr("Needs attention"));

    // Every item gets its title before any gets its detail.
    const qsizetype room = mostLines - lines.size();
    const qsizetype shown = std::ssize(items) <= room ? std::ssize(items) : room - 1;
    qsizetype details = room - std::ssize(items);
    for (const AttentionItem &item : items | std::views::take(shown)) {
        lines.append(u"  "_s +
                     plainLine(item.tag.isEmpty() ? item.title : tr("%1 (%2)").arg(item.title, item.tag)));
        if (details-- > 0)
            lines.append(u"    "_s + plainLine(item.subject.isEmpty() ? item.detail : item.subject));
    }
    if (shown < std::ssize(items))
        lines.append(tr("  and %1 more").arg(std::ssize(items) - shown));
    for (QString &line : lines)
        line = width ? cutTo(line, *width) : line;
    return lines.join(u'\n') + u'\n';
}

} // namespace batchscope
