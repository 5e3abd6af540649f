#include "widgets/shell/contextswitcher.h"

#include "widgets/kit/controls.h"
#include "widgets/kit/twolinelist.h"

#include <QHBoxLayout>
#include <QLineEdit>
#include <QPushButton>

namespace batchscope {

ContextSwitcher::ContextSwitcher(QWidget *parent)
    : QDialog(parent),
      m_search(new QLineEdit),
      m_list(new TwoLineList),
      m_importFile(new QPushButton(tr("Import a kubeconfig…"))),
      m_keychain(new QPushButton),
      m_closeFile(new QPushButton(tr("Close its file")))
{
    setWindowTitle(tr("Contexts"));
    resize(620, 440);
    m_search->setPlaceholderText(tr("Search by name or server"));
    m_search->setAccessibleName(tr("Search contexts"));
    steerFrom(m_search, m_list);
    m_list->setAccessibleName(tr("Contexts"));
    m_list->setFocusPolicy(Qt::NoFocus);
    auto *openButton = new QPushButton(tr("Open"));
    openButton->setProperty("role", u"primary"_s);
    openButton->setDefault(true);

    connect(m_search, &QLineEdit::textChanged, this, &ContextSwitcher::showMatches);
    connect(m_list, &QListWidget::currentRowChanged, this, &ContextSwitcher::updateKeychainButton);
    connect(m_list, &QListWidget::doubleClicked, this, &ContextSwitcher::choose);
    connect(openButton, &QPushButton::clicked, this, &ContextSwitcher::choose);
    connect(m_importFile, &QPushButton::clicked, this, [this] {
        reject();
        emit importFileWanted();
    });
    connect(m_keychain, &QPushButton::clicked, this, [this] {
        const std::optional<KnownContext> context = highlighted();
        reject();
        if (context && context->stored)
            emit forgetWanted(*context);
        else if (context)
            emit importWanted(*context);
    });
    connect(m_closeFile, &QPushButton::clicked, this, [this] {
        if (const std::optional<KnownContext> context = highlighted())
            emit closeFileWanted(context->sourceFile());
    });

    QFrame *card = makeCard();
    auto *inCard = new QVBoxLayout(card);
    inCard->setContentsMargins(6, 6, 6, 6);
    inCard->addWidget(m_list);
    auto *buttons = new QHBoxLayout;
    buttons->addWidget(m_importFile);
    buttons->addWidget(m_keychain);
    buttons->addWidget(m_closeFile);
    buttons->addStretch();
    buttons->addWidget(openButton);
    auto *layout = new QVBoxLayout(this);
    layout->setSpacing(10);
    layout->addWidget(m_search);
    layout->addWidget(card, 1);
    layout->addLayout(buttons);
}

void ContextSwitcher::setContexts(std::vector<KnownContext> contexts, std::vector<ContextLabel> labels,
                                  const QString &current)
{
    const std::optional<KnownContext> before = highlighted();
    m_contexts = std::move(contexts);
    m_labels = std::move(labels);
    m_current = current;
    showMatches(before ? before->name : current);
}

void ContextSwitcher::setKeychainOffered(bool offered)
{
    m_importFile->setVisible(offered);
    m_keychain->setVisible(offered);
}

void ContextSwitcher::open()
{
    m_search->clear();
    showMatches(m_current);
    m_search->setFocus();
    QDialog::open();
}

void ContextSwitcher::showMatches(const QString &preferred)
{
    const QStringList words = m_search->text().split(u' ', Qt::SkipEmptyParts);
    std::vector<TwoLineList::Row> rows;
    m_matches.clear();
    int highlight = 0;
    for (size_t i = 0; i < m_contexts.size(); ++i) {
        const KnownContext &context = m_contexts[i];
        const QString server = context.server().toString();
        const QString title = m_labels[i].shortName();
        const QString searched = title + u' ' + context.name + u' ' + server;
        if (!std::ranges::all_of(
                words, [&](const QString &word) { return searched.contains(word, Qt::CaseInsensitive); }))
            continue;
        if (context.name == preferred)
            highlight = int(rows.size());
        const std::optional<Error> problem = context.problem();
        QStringList tags;
        if (context.name == m_current)
            tags.append(tr("Open"));
        if (context.stored)
            tags.append(tr("In keychain"));
        const QString where =
            title == plainLine(context.name) ? server : tr("%1 · %2").arg(context.name, server);
        rows.push_back({title, problem ? problem->message : where, tags.join(u" · "_s),
                        problem ? std::optional(Tone::Fault) : std::nullopt});
        m_matches.push_back(i);
    }
    m_list->setRows(rows);
    m_list->setCurrentRow(highlight);
    updateKeychainButton();
}

std::optional<KnownContext> ContextSwitcher::highlighted() const
{
    const auto row = size_t(m_list->currentRow());
    return row < m_matches.size() ? std::optional(m_contexts[m_matches[row]]) : std::nullopt;
}

void ContextSwitcher::choose()
{
    if (const std::optional<KnownContext> context = highlighted()) {
        accept();
        emit chosen(context->name);
    }
}

void ContextSwitcher::updateKeychainButton()
{
    const std::optional<KnownContext> context = highlighted();
    const bool stored = context && context->stored;
    m_closeFile->setVisible(context && context->isFromOpenedFile);
    m_keychain->setText(stored ? tr("Forget…") : tr("Store in keychain"));
    m_keychain->setEnabled(stored ||
                           (context && !context->problem() && !context->inFile->sourceFile.isEmpty()));
}

} // namespace batchscope
