#include "widgets/shell/manualwindow.h"

#include "models/support/text.h"
#include "widgets/kit/controls.h"
#include "widgets/shell/manualview.h"

#include <QGridLayout>
#include <QLineEdit>
#include <QListWidget>
#include <QShortcut>
#include <QToolButton>

namespace batchscope {

void ManualWindow::showPage(const QUrl &page, QWidget *mainWindow)
{
    auto *manual = mainWindow->findChild<ManualWindow *>();
    if (!manual)
        manual = new ManualWindow(mainWindow);
    manual->show();
    manual->activateWindow();
    manual->m_view->setSource(page);
    manual->m_view->setFocus();
}

ManualWindow::ManualWindow(QWidget *parent)
    : QDialog(parent), m_contents(new QListWidget), m_view(new ManualView)
{
    setObjectName(u"manual"_s);
    setWindowTitle(tr("Batchscope manual"));
    setAttribute(Qt::WA_DeleteOnClose);
    resize(QSize(fontMetrics().averageCharWidth() * 165, parent->height()).boundedTo(parent->size() * 0.92));

    QLineEdit *search = makeField(u"manualSearch"_s, tr("Search the manual"), 24);
    connect(search, &QLineEdit::textChanged, this, &ManualWindow::listPages);
    connect(search, &QLineEdit::returnPressed, this, [this, search] {
        // The first row is a heading.
        if (!m_contents->currentItem() && m_contents->count() > 1) {
            m_contents->setCurrentRow(1);
        } else if (!m_view->find(search->text().trimmed())) {
            m_view->moveCursor(QTextCursor::Start);
            m_view->find(search->text().trimmed());
        }
    });
    steerFrom(search, m_contents);
    new QShortcut(QKeySequence::Find, this, search, qOverload<>(&QWidget::setFocus));

    QToolButton *back = makeToolButton(tr("Back"));
    back->setCheckable(false);
    back->setEnabled(false);
    connect(back, &QToolButton::clicked, m_view, &QTextBrowser::backward);
    connect(m_view, &QTextBrowser::backwardAvailable, back, &QWidget::setEnabled);

    m_contents->setObjectName(u"manualContents"_s);
    m_contents->setAccessibleName(tr("Pages of the manual"));
    m_contents->setProperty("role", u"contents"_s);
    m_contents->setFixedWidth(fontMetrics().averageCharWidth() * 36);
    connect(m_contents, &QListWidget::currentItemChanged, this, [this, search](const QListWidgetItem *item) {
        if (!item)
            return;
        m_view->setSource(item->data(Qt::UserRole).toUrl());
        m_view->find(search->text().trimmed());
    });
    connect(m_view, &QTextBrowser::sourceChanged, this, &ManualWindow::markPage);
    listPages({});

    auto *grid = new QGridLayout(this);
    grid->addWidget(back, 0, 0);
    grid->addWidget(search, 0, 1);
    grid->addWidget(m_contents, 1, 0, 1, 2);
    grid->addWidget(makeTableCard(m_view), 0, 2, 2, 1);
    grid->setColumnStretch(2, 1);
}

void ManualWindow::listPages(const QString &words)
{
    const QSignalBlocker quiet(m_contents);
    m_contents->clear();
    std::optional<bool> lastIsHowTo;
    for (const ManualPage &page : std::as_const(m_pages)) {
        if (!manualTextAt(page.url).simplified().contains(words.simplified(), Qt::CaseInsensitive))
            continue;
        if (std::exchange(lastIsHowTo, page.isHowTo()) != page.isHowTo())
            (new QListWidgetItem(page.isHowTo() ? tr("HOW TO") : tr("REFERENCE"), m_contents))->setFlags({});
        (new QListWidgetItem(page.title, m_contents))->setData(Qt::UserRole, page.url);
    }
    if (m_contents->count() == 0)
        (new QListWidgetItem(tr("No page has that text."), m_contents))->setFlags({});
    for (int row = 0; row < m_contents->count(); ++row)
        m_contents->item(row)->setSizeHint({0, fontMetrics().height() + 8});
    markPage(m_view->source());
}

void ManualWindow::markPage(const QUrl &page)
{
    const QSignalBlocker quiet(m_contents);
    m_contents->setCurrentItem(nullptr);
    for (int row = 0; row < m_contents->count(); ++row) {
        if (const QUrl url = m_contents->item(row)->data(Qt::UserRole).toUrl();
            !url.isEmpty() && url.matches(page, QUrl::RemoveFragment))
            m_contents->setCurrentRow(row);
    }
}

} // namespace batchscope
