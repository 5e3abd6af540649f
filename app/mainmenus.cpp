#include "app/digestexport.h"
#include "app/mainwindow.h"
#include "app/notices.h"
#include "widgets/charts/picturestyle.h"
#include "widgets/kit/controls.h"
#include "widgets/kit/rowsview.h"
#include "widgets/pages/page.h"
#include "widgets/shell/manualwindow.h"
#include "widgets/shell/placeholder.h"

#include <QApplication>
#include <QClipboard>
#include <QFileInfo>
#include <QKeyCombination>
#include <QMenu>
#include <QMenuBar>
#include <QMessageBox>
#include <QStackedWidget>

namespace batchscope {

namespace {

QKeySequence withControl(Qt::Key key, Qt::KeyboardModifiers more = {})
{
    return {QKeyCombination(Qt::ControlModifier | more, key)};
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
    addHelpMenu();
}

void MainWindow::addHelpMenu()
{
    QMenu *help = menuBar()->addMenu(tr("&Help"));
    help->addAction(tr("&Manual for this page"), QKeySequence::HelpContents, this, [this] {
        const bool showsPage = m_stack->currentWidget() != m_placeholder;
        ManualWindow::showPage(
            manualUrlOf(showsPage ? currentPage().manualSection() : u"how-to/first-steps.md"_s), this);
    });
    help->addSeparator();
    for (const ManualPage &page : manualContents()) {
        if (page.isHowTo())
            help->addAction(asButtonText(page.title), this,
                            [this, page] { ManualWindow::showPage(page.url, this); });
    }
    help->addSeparator();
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
