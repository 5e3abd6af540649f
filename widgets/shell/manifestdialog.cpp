#include "widgets/shell/manifestdialog.h"

#include "models/support/format.h"
#include "widgets/kit/controls.h"
#include "widgets/kit/theme.h"

#include <QApplication>
#include <QBoxLayout>
#include <QClipboard>
#include <QFontDatabase>
#include <QLineEdit>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QShortcut>

namespace batchscope {

ManifestDialog::ManifestDialog(const ObjectName &object, const QFuture<Result<QString>> &manifest,
                               QWidget *parent)
    : QDialog(parent),
      m_search(makeField(u"manifestSearch"_s, tr("Find, with Enter for the next"), 36)),
      m_status(new ElidedLabel("muted")),
      m_text(new QPlainTextEdit),
      m_copy(new QPushButton(tr("Copy all")))
{
    setWindowTitle(tr("YAML of %1").arg(plainLine(object.name)));
    setAttribute(Qt::WA_DeleteOnClose);
    resize(QSize(fontMetrics().averageCharWidth() * 130, parent->height()).boundedTo(parent->size() * 0.9));
    QLabel *heading = makeParagraph("heading");
    heading->setText(plainLine(tr("%1 · %2").arg(
        object.namespaceName.isEmpty() ? object.name : object.namespaceName + u'/' + object.name,
        object.resource)));
    m_status->setObjectName(u"manifestStatus"_s);
    m_text->setObjectName(u"manifest"_s);
    m_text->setAccessibleName(tr("YAML"));
    m_text->setPlaceholderText(tr("Loading…"));
    m_text->setTextInteractionFlags(Qt::TextSelectableByMouse | Qt::TextSelectableByKeyboard);
    m_text->setTabChangesFocus(true);
    QFont fixed = QFontDatabase::systemFont(QFontDatabase::FixedFont);
    fixed.setPointSizeF(font().pointSizeF());
    fixed.setStyleStrategy(QFont::PreferNoShaping);
    m_text->setFont(fixed);

    auto *close = new QPushButton(tr("Close"));
    for (QPushButton *button : {m_copy, close})
        button->setAutoDefault(false);
    m_copy->setEnabled(false);
    connect(close, &QPushButton::clicked, this, &QDialog::reject);
    connect(m_copy, &QPushButton::clicked, this, [this] {
        QApplication::clipboard()->setText(m_manifest.result().value_or(QString()));
        m_status->setText(tr("Copied."));
    });
    connect(m_search, &QLineEdit::textChanged, this, &ManifestDialog::markMatches);
    connect(m_search, &QLineEdit::returnPressed, this,
            [this] { stepToMatch(QApplication::keyboardModifiers().testFlag(Qt::ShiftModifier) ? -1 : 1); });
    new QShortcut(QKeySequence::Find, this, m_search, [this] {
        m_search->setFocus();
        m_search->selectAll();
    });

    auto *bar = new QHBoxLayout;
    bar->addWidget(m_search);
    bar->addWidget(m_status, 1);
    bar->addWidget(m_copy);
    bar->addWidget(close);
    auto *layout = new QVBoxLayout(this);
    layout->addWidget(heading);
    layout->addLayout(bar);
    layout->addWidget(m_text, 1);
    connect(&m_manifest, &QFutureWatcherBase::finished, this, &ManifestDialog::showManifest);
    m_manifest.setFuture(manifest);
}

void ManifestDialog::showManifest()
{
    const Result<QString> manifest =
        m_manifest.isCanceled() ? fail(tr("Its context is not open.")) : m_manifest.result();
    m_text->setPlaceholderText(
        manifest ? QString() : tr("It cannot be read. %1").arg(plainLine(manifest.error().message)));
    m_text->setPlainText(manifest.value_or(QString()));
    m_copy->setEnabled(manifest.has_value());
    markMatches();
}

void ManifestDialog::markMatches()
{
    const QString wanted = m_search->text();
    const QString text = m_text->toPlainText();
    m_matches.clear();
    for (qsizetype at = 0; !wanted.isEmpty() && (at = text.indexOf(wanted, at, Qt::CaseInsensitive)) >= 0;
         at += wanted.size())
        m_matches.append(int(at));
    m_match = 0;
    stepToMatch(0);
}

void ManifestDialog::stepToMatch(qsizetype step)
{
    // Marking each "e" of a long manifest would stall the window.
    constexpr qsizetype mostMarked = 500;
    const Theme &theme = Theme::current();
    QList<QTextEdit::ExtraSelection> marks;
    if (!m_matches.isEmpty())
        m_match = (m_match + step + m_matches.size()) % m_matches.size();
    for (qsizetype i = std::max(m_match - mostMarked, qsizetype(0));
         i < std::min(m_match + mostMarked, m_matches.size()); ++i) {
        QTextEdit::ExtraSelection &mark =
            marks.emplace_back(QTextEdit::ExtraSelection{QTextCursor(m_text->document())});
        mark.cursor.setPosition(m_matches[i]);
        if (i == m_match)
            m_text->setTextCursor(mark.cursor);
        mark.cursor.setPosition(m_matches[i] + int(m_search->text().size()), QTextCursor::KeepAnchor);
        mark.format.setBackground(mix(theme.card, theme.warning, i == m_match ? 0.65 : 0.25));
    }
    m_text->setExtraSelections(marks);
    if (!marks.isEmpty())
        m_text->centerCursor();
    m_status->setText(m_search->text().isEmpty() ? QString()
                      : m_matches.isEmpty()
                          ? tr("No match")
                          : tr("%1 of %2").arg(formatCount(m_match + 1), formatCount(m_matches.size())));
}

} // namespace batchscope
