#include "widgets/kit/detailcard.h"

#include "widgets/kit/controls.h"

#include <QHBoxLayout>
#include <QToolButton>
#include <QVBoxLayout>

namespace batchscope {

DetailCard::DetailCard(const QString &objectName, const QStringList &sections)
    : m_title(new ElidedLabel("heading")),
      m_facts(makeParagraph("muted")),
      m_why(makeParagraph()),
      m_about(new QVBoxLayout),
      m_columns(new QHBoxLayout(this)),
      m_list(new TwoLineList)
{
    setProperty("role", u"card"_s);
    m_why->setObjectName(u"why"_s);
    m_list->setObjectName(objectName);
    m_list->setAccessibleName(sections.join(u", "));
    m_list->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    auto *close = new QToolButton;
    close->setText(tr("Close"));
    connect(close, &QToolButton::clicked, this, &DetailCard::closeWanted);

    m_about->setSpacing(8);
    for (QLabel *label : {m_title, m_facts, m_why})
        m_about->addWidget(label);
    m_about->addStretch();
    QWidget *scrolling = makeScrolling(m_about);
    scrolling->setProperty("role", u"inCard"_s);
    auto *tabs = new QHBoxLayout;
    m_sections = makeSegments(sections, 0, [this](int index) {
        m_section = index;
        m_list->scrollToTop();
        fill();
    });
    tabs->addWidget(m_sections);
    for (const auto signal : {&QAbstractItemView::clicked, &QAbstractItemView::activated})
        connect(m_list, signal, this,
                [this](const QModelIndex &index) { emit rowActivated(m_section, index.row()); });
    tabs->addStretch();
    tabs->addWidget(close);
    auto *lists = new QVBoxLayout;
    lists->addLayout(tabs);
    lists->addWidget(m_list, 1);

    m_columns->setContentsMargins(16, 12, 10, 8);
    m_columns->setSpacing(16);
    m_columns->addWidget(scrolling, 4);
    m_columns->addLayout(lists, 5);
}

void DetailCard::addColumn(QWidget *column)
{
    m_columns->insertWidget(1, column, 3);
    m_columns->setStretch(0, 5);
    m_columns->setStretch(2, 4);
}

void DetailCard::setFirstSectionShown(bool isShown)
{
    const QList<QAbstractButton *> buttons = m_sections->findChildren<QAbstractButton *>();
    if (buttons.first()->isHidden() != isShown)
        return;
    buttons.first()->setVisible(isShown);
    if (m_section <= 1)
        buttons.at(isShown ? 0 : 1)->click();
}

void DetailCard::setAbout(const QString &title, QStringList facts, const QString &explanation)
{
    facts.removeAll(QString());
    m_title->setText(plainLine(title));
    m_facts->setText(plainLine(facts.join(u" · "_s)));
    m_why->setText(explanation);
    m_why->setHidden(explanation.isEmpty());
}

void DetailCard::addToAbout(QLayout *layout)
{
    m_about->insertLayout(m_about->count() - 1, layout);
}

void DetailCard::fill()
{
    const std::optional<std::vector<TwoLineList::Row>> rows = rowsIn(m_section);
    m_list->setRows(
        rows && !rows->empty() ? *rows : std::vector<TwoLineList::Row>{{rows ? tr("None") : tr("Loading…")}});
}

} // namespace batchscope
