#include "app/mainwindow.h"
#include "models/session/pastreports.h"
#include "models/support/background.h"
#include "widgets/kit/controls.h"
#include "widgets/pages/page.h"
#include "widgets/shell/searchdialog.h"

#include <QAbstractButton>
#include <QMenu>
#include <QMenuBar>
#include <QTimer>
#include <QtConcurrentRun>

#include <thread>

namespace batchscope {

namespace {

/// Makes a search action for each usable button of the page. The action goes to the page and presses the
/// button. One-word buttons of a button group are left out, because their names mean too little alone.
QList<QAction *> actionsForButtonsOf(const Page &page, Navigation &navigation, QObject *owner)
{
    QList<QAction *> actions;
    for (QAbstractButton *button : page.findChildren<QAbstractButton *>()) {
        const QString name =
            button->accessibleName().isEmpty() ? button->text() : asButtonText(button->accessibleName());
        if (!button->isVisibleTo(&page) || !button->isEnabled() || name.isEmpty() ||
            (button->group() && !name.contains(u' ')))
            continue;
        actions.append(new QAction(name, owner));
        QObject::connect(actions.last(), &QAction::triggered, button, [&navigation, id = page.id(), button] {
            navigation.showPage(id);
            if (!button->isChecked())
                QTimer::singleShot(0, button, &QAbstractButton::click);
        });
    }
    return actions;
}

/// An action for each change in the What if menu of the open detail. That menu is refilled each time that it
/// opens, so each entry is looked up by its text when it is chosen.
QList<QAction *> actionsForWhatIfsOf(const Page &page, QObject *owner)
{
    QList<QAction *> actions;
    for (QMenu *menu : page.findChildren<QMenu *>(u"whatIfMenu"_s)) {
        if (!menu->parentWidget()->isVisible())
            continue;
        emit menu->aboutToShow();
        for (const QAction *entry : menu->actions()) {
            actions.append(new QAction(entry->text(), owner));
            QObject::connect(actions.last(), &QAction::triggered, menu, [menu, text = entry->text()] {
                const QList<QAction *> present = menu->actions();
                if (const auto same = std::ranges::find(present, text, &QAction::text); same != present.end())
                    QTimer::singleShot(0, *same, &QAction::trigger);
            });
        }
    }
    return actions;
}

/// All that a search needs on another thread.
struct SearchRequest {
    QStringList words;
    AnalysisPtr analysis; ///< Null while no cluster is shown.
    std::vector<ContextLabel> contexts;
    QString teamLabel;
    Workspace workspace;
    std::optional<KnownContext> openContext;
};

/// Gives the hits among what exists first, and then the deleted jobs.
void findHits(QPromise<std::vector<SearchHit>> &promise, const SearchRequest &request)
{
    const auto &[words, analysis, contexts, teamLabel, workspace, openContext] = request;
    if (words.isEmpty())
        return;
    std::vector<SearchHit> hits =
        analysis ? searchCluster(*analysis, words, teamLabel) : std::vector<SearchHit>();
    std::ranges::move(searchContexts(contexts, words), std::back_inserter(hits));
    promise.addResult(hits);
    if (!analysis || !openContext || analysis->isPast)
        return;
    // History takes long to search, so wait for a pause in the typing.
    std::this_thread::sleep_for(200ms);
    if (!promise.isCanceled())
        promise.addResult(searchDeletedJobs(workspace, *openContext, *analysis, words));
}

} // namespace

void MainWindow::openSearch()
{
    std::vector<SearchDialog::Command> commands;
    for (const QAction *menu : menuBar()->actions()) {
        for (QAction *action : menu->menu()->actions()) {
            const bool isPage = std::ranges::count(m_navigation.pages(), action->text(), &Page::title) > 0;
            if (!action->isSeparator() && !action->menu() && action != m_navigation.searchAction())
                commands.push_back({action, isPage ? tr("Page") : tr("Action")});
        }
    }
    std::ranges::stable_partition(commands,
                                  [](const SearchDialog::Command &one) { return one.kind == tr("Page"); });

    auto *ofPages = new QObject;
    for (QAction *action : actionsForWhatIfsOf(currentPage(), ofPages))
        commands.push_back({action, tr("What if")});
    for (const Page *page : m_navigation.pages()) {
        for (QAction *action : actionsForButtonsOf(*page, m_navigation, ofPages))
            commands.push_back({action, tr("On %1").arg(page->title())});
    }
    const std::vector<ContextLabel> contexts = m_session.workspace().labelsOf(m_session.directory().contexts);
    const auto search = [this, contexts, teamLabel = m_session.workspace().settings.preferences().teamLabel](
                            const QStringList &words) {
        const KnownContext *open = m_session.directory().find(m_session.label().name);
        return QtConcurrent::run(waitingPool(), findHits,
                                 SearchRequest{words, m_viewpoint.shown(Portion::Everything), contexts,
                                               teamLabel, m_session.workspace(),
                                               open ? std::optional(*open) : std::nullopt});
    };
    QStringList caveats;
    if (m_viewpoint.standInFor(Portion::Everything))
        caveats.append(tr("Until the cluster has loaded, its last recorded moment is searched."));
    if (!m_session.namespaceFilter().isEmpty())
        caveats.append(tr("Jobs and findings are searched only in the chosen namespaces."));
    auto *dialog = new SearchDialog(search, commands, caveats.join(u' '), this);
    ofPages->setParent(dialog);
    dialog->open();
}

} // namespace batchscope
