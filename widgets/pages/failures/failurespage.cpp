#include "widgets/pages/failures/failurespage.h"

#include "models/analysis/portion.h"
#include "models/items/tables.h"
#include "widgets/kit/controls.h"

namespace batchscope {

using namespace Qt::StringLiterals;

namespace {

std::vector<PeriodPicker::Preset> failurePresets()
{
    using Preset = PeriodPicker::Preset;
    return {Preset::last(tr("Last 1 h"), u"1h"_s), Preset::last(tr("Last 12 h"), u"12h"_s),
            Preset::last(tr("Last 24 h"), u"24h"_s), Preset::last(tr("Last 7 days"), u"7d"_s),
            Preset::last(tr("Last 30 days"), u"30d"_s)};
}

} // namespace

FailuresPage::FailuresPage(Fetch fetch, FailureCard::Fetch fetchLog, Clock clock)
    : TablePage(u"failuresPage"_s, failuresTable({}, {}), tr("Filter by name, cause, node or blame:cluster")),
      m_fetch(std::move(fetch)),
      m_chart(new FigureCard(FailuresFigure(nullptr, m_view))),
      m_detail(new FailureCard(std::move(fetchLog))),
      m_period(new PeriodPicker(u"failures"_s, failurePresets(), 2, std::move(clock))),
      m_answer([this] { showAnswer(); })
{
    view().setAccessibleName(tr("Failures"));
    view().sortByColumn(view().columnWithKey(u"Failed"_s), Qt::AscendingOrder);
    adopt(*m_chart);
    m_chart->addControl(new Segments(tr("Count"), {tr("Jobs"), tr("GPU-hours")}, 0, [this](int index) {
        m_view.countsHours = index == 1;
        showChart();
    }));
    m_chart->addControl(makeLabel(tr("  per  "), "muted"));
    m_chart->addControl(new Segments(
        tr("Group by"),
        {tr("Cause"), tr("Blame"), tr("Team"), tr("Framework"), tr("Node"), tr("Preemptor"), tr("Owner")}, 0,
        [this](int index) {
            m_view.by = FailureGrouping(index);
            applyFilter();
            showChart();
        }));
    addPane(m_chart);
    addPane(m_detail);
    addAbove(makeRow({m_period, nullptr}));
    FailuresPage::applyFilter();

    connect(m_period, &PeriodPicker::changed, this, &FailuresPage::ask);
    connectDetail(*m_detail, [this] { showChosenFailure(); });
}

void FailuresPage::setAnalysis(const AnalysisPtr &analysis)
{
    // Ask for nothing until the jobs have loaded. Before that, every failed job would seem to have been
    // deleted.
    if (!analysis || analysis->isSettled() || hasLoaded(Portion::Everything, *analysis))
        m_namespaces = analysis ? std::optional(analysis->settings.namespaces) : std::nullopt;
    if (!analysis)
        clearRows();
    ask();
    const bool isLoading = analysis && !m_namespaces;
    if (!std::exchange(m_isLoading, isLoading) && isLoading)
        showAnswer();
}

void FailuresPage::applyFilter()
{
    const bool isOfPreemption = m_view.by == FailureGrouping::Preemptor ||
                                !filter().words.filter(u"preempt"_s, Qt::CaseInsensitive).isEmpty();
    view().columns().setApplies(view().columnWithKey(u"Preempted by"_s), isOfPreemption);
    TablePage::applyFilter();
}

void FailuresPage::ask()
{
    const Result<Period> period = m_period->period();
    const bool isLong = period && period->range.to - period->range.from > 48h;
    m_answer.follow(
        m_namespaces ? m_namespaces->join(u',') + m_period->choice() : QString(),
        [&] {
            return period ? m_fetch(period->range)
                          : readyFuture(std::make_shared<const FailureReport>(
                                FailureReport{.problem = period.error().message}));
        },
        isLong ? 1min : 5s);
}

void FailuresPage::showAnswer()
{
    const FailureReportPtr report = m_answer.answer().value_or(nullptr);
    if (report)
        showRows(failuresTable(report->rows, report->scope),
                 {report->total,
                  report->problem.isEmpty() ? tr("No failure is known in this period.") : report->problem});
    else
        showRows(failuresTable({}, {}), {{}, tr("Loading…")});
    showChart();
}

void FailuresPage::showChart()
{
    m_chart->setFigure(std::make_shared<FailuresFigure>(m_answer.answer().value_or(nullptr), m_view));
}

void FailuresPage::showChosenFailure()
{
    const FailureReportPtr report = m_answer.answer().value_or(nullptr);
    const QByteArray key = view().chosenKey();
    // To save time, build the whole key only for the rows of the chosen job.
    const auto keyIfNear = [&key](const FailedJob &job) {
        return key.startsWith(job.failure->job) ? job.key() : QByteArray();
    };
    const FailedJob *job = report ? chosenAmong(report->rows, keyIfNear) : nullptr;
    m_detail->setJob(job);
    showPane(job ? static_cast<QWidget *>(m_detail) : m_chart);
}

} // namespace batchscope
