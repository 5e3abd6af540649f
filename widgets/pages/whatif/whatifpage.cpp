#include "widgets/pages/whatif/whatifpage.h"

#include "models/items/tables.h"
#include "models/support/format.h"
#include "widgets/kit/banner.h"
#include "widgets/pages/whatif/changescard.h"
#include "widgets/pages/whatif/outcomecard.h"

#include <QDropEvent>
#include <QFileDialog>
#include <QHBoxLayout>
#include <QMimeData>
#include <QtConcurrentRun>

namespace batchscope {

namespace {

QStringList filesIn(const QMimeData &dropped)
{
    QStringList files;
    for (const QUrl &url : dropped.urls()) {
        if (url.isLocalFile())
            files.append(url.toLocalFile());
    }
    return files;
}

} // namespace

WhatIfPage::WhatIfPage(Simulate simulate)
    : TablePage(u"whatIfPage"_s, fatesTable({}, {}), tr("Filter by job, queue or outcome")),
      m_simulate(std::move(simulate)),
      m_banner(new Banner(u"simulationBanner"_s)),
      m_changesCard(new ChangesCard),
      m_outcomeCard(new OutcomeCard),
      m_answer([this] { showAnswer(); })
{
    setAcceptDrops(true);
    view().setAccessibleName(tr("Simulated jobs"));
    view().sortByColumn(view().columnWithKey(u"After"_s), Qt::AscendingOrder);
    auto *pane = new QWidget;
    auto *cards = new QHBoxLayout(pane);
    cards->setContentsMargins({});
    cards->setSpacing(12);
    cards->addWidget(m_changesCard, 2);
    cards->addWidget(m_outcomeCard, 3);
    addAbove(m_banner);
    addPane(pane);

    connect(m_changesCard, &ChangesCard::manifestWanted, this, &WhatIfPage::chooseManifests);
    connect(m_changesCard, &ChangesCard::clearingWanted, this, [this] { setChanges({}); });
    connect(m_changesCard, &ChangesCard::removalWanted, this, [this](int index) {
        WhatIfChanges rest = m_changes;
        rest.erase(rest.begin() + index);
        setChanges(std::move(rest));
    });
    setChanges({});
    showAnswer();
}

void WhatIfPage::setAnalysis(const AnalysisPtr &analysis)
{
    if (analysis) {
        ask();
        return;
    }
    // Drop the changes when the context changes, because another cluster may have a node or a queue of the
    // same name.
    ++m_contextsOpened;
    setChanges({});
    clearRows();
    showAnswer();
}

void WhatIfPage::addChanges(const WhatIfChanges &changes)
{
    WhatIfChanges all = m_changes;
    for (const WhatIfChange &change : changes)
        addChange(all, change);
    setChanges(std::move(all));
}

void WhatIfPage::dragEnterEvent(QDragEnterEvent *event)
{
    // Accept only as a copy, because a file manager would delete a file whose move was accepted.
    event->setDropAction(Qt::CopyAction);
    event->setAccepted(!filesIn(*event->mimeData()).isEmpty());
}

void WhatIfPage::dropEvent(QDropEvent *event)
{
    for (const QString &file : filesIn(*event->mimeData()))
        addManifest(file);
    event->setDropAction(Qt::CopyAction);
    event->accept();
}

void WhatIfPage::chooseManifests()
{
    auto *dialog = new QFileDialog(this, tr("Simulate the jobs of a manifest"), {},
                                   tr("Manifests (*.yaml *.yml *.json);;All files (*)"));
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setFileMode(QFileDialog::ExistingFile);
    connect(dialog, &QFileDialog::fileSelected, this, &WhatIfPage::addManifest);
    dialog->open();
}

void WhatIfPage::addManifest(const QString &file)
{
    QtConcurrent::run(SubmitJobs::read, file)
        .then(this, [this, context = m_contextsOpened](const Result<SubmitJobs> &jobs) {
            if (!jobs)
                emit outcomeReady(fail(jobs.error()));
            else if (context == m_contextsOpened)
                addChanges({*jobs});
        });
}

void WhatIfPage::setChanges(WhatIfChanges changes)
{
    m_changes = std::move(changes);
    ++m_edits;
    m_changesCard->setChanges(m_changes);
    ask();
}

void WhatIfPage::ask()
{
    m_answer.follow(
        m_changes.empty() ? QString() : QString::number(m_edits), [this] { return m_simulate(m_changes); },
        15s);
}

void WhatIfPage::showAnswer()
{
    const std::optional<Result<WhatIfOutcome>> &answer = m_answer.answer();
    QString banner = tr("This page is a simulation, and changes nothing in the cluster.");
    if (answer && *answer) {
        const WhatIfOutcome &outcome = **answer;
        banner += tr(" It starts from the cluster as it was at %1.")
                      .arg(toDateTime(outcome.at).toString(u"HH:mm:ss"));
        m_outcomeCard->showOutcome(outcome);
        showRows(fatesTable(outcome.jobs, outcome.catalogue),
                 {tr("%1 in the simulation").arg(countOf(std::ssize(outcome.jobs), "job", "jobs")),
                  tr("No job would change, and none waits.")});
    } else {
        if (answer)
            m_outcomeCard->showNotice(tr("These changes cannot be simulated"), answer->error().message);
        else if (m_changes.empty())
            m_outcomeCard->showNotice(
                tr("Try a change before you make it"),
                tr("Select a job, a queue or a node on its page, and choose a change under \"What if\". Or "
                   "drop a manifest of jobs here.\n\nA model of the scheduler then shows which jobs would "
                   "start, and which would be preempted or displaced."));
        else
            m_outcomeCard->showNotice(tr("Simulating…"), {});
        showRows(fatesTable({}, {}), {{}, tr("The jobs that would change are listed here.")});
    }
    m_banner->present(Banner::Urgency::Alarming, banner);
}

} // namespace batchscope
