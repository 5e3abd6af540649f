#include "app/digestexport.h"
#include "app/mainwindow.h"
#include "app/notices.h"
#include "widgets/charts/picturestyle.h"
#include "widgets/kit/controls.h"
#include "widgets/kit/rowsview.h"
#include "widgets/pages/page.h"
#include "widgets/shell/searchdialog.h"

#include <QAbstractButton>
#include <QApplication>
#include <QClipboard>
#include <QFileInfo>
#include <QKeyCombination>
#include <QMenu>
#include <QMenuBar>
#include <QMessageBox>
#include <QTimer>
#include <QtConcurrentRun>

namespace batchscope {

namespace {

QKeySequence withControl(Qt::Key key, Qt::KeyboardModifiers more = {})
{
    return {QKeyCombination(Qt::ControlModifier | more, key)};
}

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

} // namespace

void MainWindow::addMenus()
{
    QMenu *file = menuBar()->addMenu(tr("&File"));
    for (QAction *action : {file->addAction(tr("&Import a kubeconfig…"), QKeySequence::Open, &m_keychain,
                                            &KeychainActions::chooseFileToImport),
                            file->addAction(tr("Open a kubeconfig where it &lies…"), &m_kubeconfigs,
                                            &KubeconfigActions::chooseFileToOpen),
                            file->addAction(tr("Save a &kubeconfig without secrets…"), &m_keychain,
                                            &KeychainActions::saveKubeconfig)})
        action->setEnabled(!m_session.workspace().demoOnly);
    file->addSeparator();
    m_needAnalysis = {file->addAction(tr("Save the &Overview, or the open board…"), QKeySequence::Save, this,
                                      &MainWindow::savePage),
                      file->addAction(tr("Save &all charts…"), withControl(Qt::Key_S, Qt::ShiftModifier),
                                      &m_charts, &ChartExport::saveAll)};
    PictureStyle::offerIn(*file);
    file->addAction(tr("Save a &digest…"), this, [this] {
        offerToSaveDigest(m_session, this, std::bind_front(&Notices::showOutcome, m_notices));
    });
    file->addSeparator();
    file->addAction(tr("&Quit"), withControl(Qt::Key_Q), this, &QWidget::close);

    QMenu *edit = menuBar()->addMenu(tr("&Edit"));
    edit->addAction(tr("&Find"), QKeySequence::Find, this, [this] { currentPage().find(); });
    QAction *copy = edit->addAction(tr("Copy as &kubectl command"), withControl(Qt::Key_C, Qt::ShiftModifier),
                                    this, &MainWindow::copyAsKubectl);
    QAction *manifest = edit->addAction(tr("Show &YAML"), withControl(Qt::Key_Y), this, [this] {
        if (const std::optional<ObjectName> object = chosenObject())
            showManifest(*object);
    });
    for (RowsView *view : findChildren<RowsView *>()) {
        if (!view->table().object)
            continue;
        view->offerInMenu(manifest);
        view->offerInMenu(copy);
    }
    edit->addSeparator();
    edit->addAction(tr("&Contexts…"), &m_settings, &SettingsActions::editContexts);
    edit->addAction(tr("&Preferences…"), withControl(Qt::Key_Comma), this,
                    [this] { m_settings.edit(PreferencesDialog::Section::General); });

    addGoMenu();
    menuBar()->addMenu(m_views.menu());

    QMenu *help = menuBar()->addMenu(tr("&Help"));
    help->addAction(tr("Try the &demo"), &m_session, &Session::openDemo);
    help->addAction(tr("&About Batchscope"), this, [this] {
        QMessageBox::about(this, tr("About Batchscope"),
                           tr("Batchscope %1, with Qt %2.\n\nA dashboard for Kubernetes batch and GPU "
                              "clusters. It installs nothing in a cluster, and changes nothing there.")
                               .arg(productVersion(), QLatin1StringView(qVersion())));
    });
}

void MainWindow::addGoMenu()
{
    QMenu *go = menuBar()->addMenu(tr("&Go"));
    go->addActions({m_navigation.backAction(), m_navigation.forwardAction(), m_navigation.searchAction()});
    connect(m_navigation.searchAction(), &QAction::triggered, this, &MainWindow::openSearch);
    go->addSeparator();
    go->addActions(m_timeTravel.actions());
    go->addSeparator();
    go->addAction(tr("Switch &context…"), withControl(Qt::Key_K), this, &MainWindow::openSwitcher);
    go->addAction(tr("&Reconnect"), withControl(Qt::Key_R), &m_session, &Session::reconnect);
    go->addSeparator();
    for (const Page *page : m_navigation.pages())
        go->addAction(page->title(), page->shortcut(), this,
                      [this, page] { m_navigation.showPage(page->id()); });
    go->addSeparator();
    go->addAction(tr("F&ull screen"), QKeySequence(Qt::Key_F11), this,
                  [this] { setWindowState(windowState() ^ Qt::WindowFullScreen); });
}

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
    for (const Page *page : m_navigation.pages()) {
        for (QAction *action : actionsForButtonsOf(*page, m_navigation, ofPages))
            commands.push_back({action, tr("On %1").arg(page->title())});
    }
    std::vector<ContextLabel> contexts;
    for (const KnownContext &known : m_session.directory().contexts)
        contexts.push_back(m_session.workspace().labelOf(known));
    const auto search = [this, contexts, teamLabel = m_session.workspace().settings.preferences().teamLabel](
                            const QStringList &words) {
        const KnownContext *open = m_session.directory().find(m_session.label().name);
        return QtConcurrent::run([=, analysis = m_viewpoint.shown(Portion::Everything),
                                  workspace = m_session.workspace(),
                                  known = open ? std::optional(*open) : std::nullopt] {
            std::vector<SearchHit> hits =
                analysis ? searchCluster(*analysis, words, teamLabel) : std::vector<SearchHit>();
            if (analysis && known && !analysis->isPast && !words.isEmpty())
                std::ranges::move(searchDeletedJobs(workspace, *known, *analysis, words),
                                  std::back_inserter(hits));
            std::ranges::move(searchContexts(contexts, words), std::back_inserter(hits));
            return words.isEmpty() ? std::vector<SearchHit>() : hits;
        });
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

std::optional<ObjectName> MainWindow::chosenObject()
{
    std::optional<ObjectName> object;
    for (const RowsView *view : currentPage().findChildren<RowsView *>()) {
        if (view->isVisible() && view->chosenObject() && (!object || view->hasFocus()))
            object = view->chosenObject();
    }
    if (!object)
        m_notices->showOutcome(tr("Select a job, a queue or a node first."));
    return object;
}

void MainWindow::copyAsKubectl()
{
    const std::optional<ObjectName> object = chosenObject();
    if (!object)
        return;
    QStringList words = object->describeArguments();
    if (const KubeconfigPaths &paths = m_session.workspace().kubeconfig; paths.mustExist)
        words.prepend(u"--kubeconfig="_s + QFileInfo(paths.files.first()).absoluteFilePath());
    QString command = u"kubectl"_s;
    // Remove control characters, because a terminal would obey them even within quotes.
    for (const QString &word : std::as_const(words))
        command += u' ' + shellQuoted(plainLine(word));
    QApplication::clipboard()->setText(command);
    m_notices->showOutcome(tr("Copied: %1").arg(command));
}

} // namespace batchscope
