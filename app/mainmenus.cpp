#include "app/mainwindow.h"
#include "app/notices.h"
#include "widgets/charts/picturestyle.h"
#include "widgets/kit/rowsview.h"
#include "widgets/pages/page.h"

#include <QApplication>
#include <QClipboard>
#include <QFileInfo>
#include <QKeyCombination>
#include <QListWidget>
#include <QMenu>
#include <QMenuBar>
#include <QMessageBox>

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
    file->addSeparator();
    file->addAction(tr("&Quit"), withControl(Qt::Key_Q), this, &QWidget::close);

    QMenu *edit = menuBar()->addMenu(tr("&Edit"));
    edit->addAction(tr("&Find"), QKeySequence::Find, this, [this] { currentPage().find(); });
    QAction *copy = edit->addAction(tr("Copy as &kubectl command"), withControl(Qt::Key_C, Qt::ShiftModifier),
                                    this, &MainWindow::copyAsKubectl);
    for (RowsView *view : findChildren<RowsView *>()) {
        if (view->table().kubectlArguments)
            view->offerInMenu(copy);
    }
    edit->addSeparator();
    edit->addAction(tr("&Contexts…"), &m_settings, &SettingsActions::editContexts);
    edit->addAction(tr("&Preferences…"), withControl(Qt::Key_Comma), this,
                    [this] { m_settings.edit(PreferencesDialog::Section::General); });

    QMenu *go = menuBar()->addMenu(tr("&Go"));
    go->addAction(tr("Switch &context…"), withControl(Qt::Key_K), this, &MainWindow::openSwitcher);
    go->addAction(tr("&Reconnect"), withControl(Qt::Key_R), &m_session, &Session::reconnect);
    go->addSeparator();
    for (int row = 0; const Page *page : m_pages) {
        go->addAction(page->title(), page->shortcut(), this, [this, row] { m_sidebar->setCurrentRow(row); });
        ++row;
    }
    go->addSeparator();
    go->addAction(tr("&Full screen"), QKeySequence(Qt::Key_F11), this,
                  [this] { setWindowState(windowState() ^ Qt::WindowFullScreen); });

    QMenu *help = menuBar()->addMenu(tr("&Help"));
    help->addAction(tr("Try the &demo"), &m_session, &Session::openDemo);
    help->addAction(tr("&About Batchscope"), this, [this] {
        QMessageBox::about(this, tr("About Batchscope"),
                           tr("Batchscope %1, with Qt %2.\n\nA dashboard for Kubernetes batch and GPU "
                              "clusters. It installs nothing in a cluster, and changes nothing there.")
                               .arg(productVersion(), QLatin1StringView(qVersion())));
    });
}

void MainWindow::copyAsKubectl()
{
    QStringList words;
    for (RowsView *view : currentPage().findChildren<RowsView *>())
        words += view->chosenKubectlArguments();
    if (words.isEmpty()) {
        m_notices->showOutcome(tr("Select a job or a node first."));
        return;
    }
    if (const KubeconfigPaths &paths = m_session.workspace().kubeconfig; paths.mustExist)
        words.prepend(u"--kubeconfig="_s + QFileInfo(paths.files.first()).absoluteFilePath());
    QString command = u"kubectl"_s;
    // Pasted into a terminal, a control character would act even within quotes.
    for (const QString &word : std::as_const(words))
        command += u' ' + shellQuoted(plainLine(word));
    QApplication::clipboard()->setText(command);
    m_notices->showOutcome(tr("Copied: %1").arg(command));
}

} // namespace batchscope
