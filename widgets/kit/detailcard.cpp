#include "widgets/kit/detailcard.h"

#include "widgets/kit/controls.h"
#include "widgets/kit/linkedlabel.h"
#include "widgets/kit/links.h"

#include <QBoxLayout>
#include <QFormLayout>
#include <QMenu>
#include <QStackedWidget>
#include <QToolButton>

namespace batchscope {

DetailCard::DetailCard(const QString &objectName, const QStringList &sections)
    : m_title(makeParagraph("heading")),
      m_summary(new LinkedLabel("muted")),
      m_why(new LinkedLabel),
      m_facts(new QFormLayout),
      m_sections(new Segments(tr("List"), sections, 0,
                              [this](int index) {
                                  m_section = index;
                                  m_shown->setCurrentWidget(m_sectionWidgets.value(index, m_list));
                                  m_list->scrollToTop();
                                  fill();
                              })),
      m_columns(new QHBoxLayout),
      m_shown(new QStackedWidget),
      m_list(new TwoLineList)
{
    setProperty("role", u"card"_s);
    m_title->setObjectName(u"detailTitle"_s);
    m_summary->setObjectName(u"detailSummary"_s);
    m_why->setObjectName(u"why"_s);
    m_list->setObjectName(objectName);
    m_list->setAccessibleName(sections.join(u", "));
    m_list->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    m_facts->setHorizontalSpacing(12);
    m_facts->setVerticalSpacing(4);

    auto *about = new QVBoxLayout;
    about->setSpacing(8);
    about->addWidget(m_why);
    about->addLayout(m_facts);
    about->addStretch();
    QWidget *scrolling = makeScrolling(about);
    scrolling->setProperty("role", u"inCard"_s);

    auto *lists = new QVBoxLayout;
    lists->setSpacing(2);
    lists->addWidget(m_sections, 0, Qt::AlignLeft);
    lists->addWidget(m_shown, 1);
    m_shown->addWidget(m_list);
    m_columns->setSpacing(16);
    m_columns->addWidget(scrolling, 5);
    m_columns->addLayout(lists, 6);

    auto *layout = new QVBoxLayout(this);
    layout->setContentsMargins(16, 10, 12, 6);
    layout->setSpacing(0);
    layout->addLayout(makeHeader());
    layout->addWidget(m_summary);
    layout->addSpacing(8);
    layout->addLayout(m_columns, 1);
}

QHBoxLayout *DetailCard::makeHeader()
{
    m_manifest = makeToolButton(tr("YAML"));
    QToolButton *close = makeToolButton(tr("Close"));
    m_manifest->setAccessibleName(tr("Show its YAML"));
    connect(m_manifest, &QToolButton::clicked, this, [this] { openManifest(this, m_object); });
    connect(close, &QToolButton::clicked, this, &DetailCard::closeWanted);
    m_header = new QHBoxLayout;
    m_header->setSpacing(6);
    m_header->addWidget(m_title, 1);
    m_header->addWidget(m_manifest, 0, Qt::AlignTop);
    m_header->addWidget(close, 0, Qt::AlignTop);
    return m_header;
}

void DetailCard::addColumn(QWidget *column)
{
    m_columns->insertWidget(1, column, 3);
    m_columns->setStretch(0, 6);
    m_columns->setStretch(2, 5);
}

void DetailCard::setSectionWidget(int section, QWidget *widget)
{
    widget->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    m_shown->addWidget(m_sectionWidgets[section] = widget);
    m_shown->setCurrentWidget(m_sectionWidgets.value(m_section, m_list));
}

void DetailCard::setSectionsShown(const QList<bool> &areShown)
{
    bool hasChanged = false;
    for (int section = 0; section < areShown.size(); ++section) {
        hasChanged |= m_sections->button(section).isHidden() == areShown[section];
        m_sections->button(section).setVisible(areShown[section]);
    }
    if (hasChanged && m_section < areShown.size())
        m_sections->button(int(areShown.indexOf(true))).click();
}

void DetailCard::addButton(QToolButton *button)
{
    m_header->insertWidget(m_header->indexOf(m_manifest), button, 0, Qt::AlignTop);
    setTabOrder(m_manifest->previousInFocusChain(), button);
}

QMenu &DetailCard::addWhatIfMenu()
{
    auto *menu = new QMenu(this);
    menu->setObjectName(u"whatIfMenu"_s);
    addButton(m_whatIf = makeMenuButton(tr("What if"), menu));
    return *menu;
}

void DetailCard::setWhatIfShown(bool isShown)
{
    m_whatIf->setVisible(isShown);
}

void DetailCard::setAbout(const About &about)
{
    m_object = about.object;
    m_manifest->setHidden(about.object.name.isEmpty());
    m_title->setText(plainLine(about.title));
    QStringList summary = about.summary;
    summary.removeAll(QString());
    m_summary->setLinkedText(plainLine(summary.join(u" · "_s)), about.links);
    m_why->setLinkedText(about.explanation, about.links);
    m_why->setHidden(about.explanation.isEmpty());
    showFacts(about);
}

void DetailCard::showFacts(const About &about)
{
    // Spare rows are hidden and never removed, because this call may come from a click on a link in one of
    // them.
    while (m_facts->rowCount() < std::ssize(about.facts))
        m_facts->addRow(makeLabel({}, "muted"), new LinkedLabel);
    for (int row = 0; row < m_facts->rowCount(); ++row) {
        const Fact fact = size_t(row) < about.facts.size() ? about.facts[size_t(row)] : Fact();
        auto *value = static_cast<LinkedLabel *>(m_facts->itemAt(row, QFormLayout::FieldRole)->widget());
        static_cast<QLabel *>(m_facts->itemAt(row, QFormLayout::LabelRole)->widget())
            ->setText(plainLine(fact.name));
        value->setObjectName(u"fact "_s + fact.name);
        value->setLinkedText(withControlsEscaped(fact.value), about.links);
        if (m_facts->isRowVisible(row) == fact.name.isEmpty())
            m_facts->setRowVisible(row, !fact.name.isEmpty());
    }
}

void DetailCard::fill()
{
    const std::optional<std::vector<TwoLineList::Row>> rows = rowsIn(m_section);
    m_list->setRows(
        rows && !rows->empty() ? *rows : std::vector<TwoLineList::Row>{{rows ? tr("None") : tr("Loading…")}});
}

} // namespace batchscope
