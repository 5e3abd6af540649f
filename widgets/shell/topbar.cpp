#include "widgets/shell/topbar.h"

#include "models/support/format.h"
#include "widgets/kit/controls.h"
#include "widgets/kit/theme.h"

#include <QAbstractItemView>
#include <QAction>
#include <QComboBox>
#include <QHBoxLayout>
#include <QPushButton>
#include <QToolButton>

namespace batchscope {

namespace {

/// Makes a button that shows `arrow` and triggers the action. The button takes its accessible name and
/// tooltip from the action.
QToolButton *makeArrowButton(QAction *action, const QString &arrow)
{
    QToolButton *button = makeToolButton(arrow);
    button->setProperty("role", u"arrow"_s);
    button->setAccessibleName(action->iconText());
    button->setToolTip(
        tr("%1 (%2)").arg(action->iconText(), action->shortcut().toString(QKeySequence::NativeText)));
    button->setEnabled(action->isEnabled());
    QObject::connect(action, &QAction::enabledChanged, button, &QWidget::setEnabled);
    QObject::connect(button, &QToolButton::clicked, action, &QAction::trigger);
    return button;
}

QPushButton *makeSearchButton(QAction *search)
{
    auto *button = new QPushButton(
        tr("Search jobs, queues, nodes…  %1").arg(search->shortcut().toString(QKeySequence::NativeText)));
    button->setObjectName(u"searchButton"_s);
    button->setAccessibleName(search->iconText());
    button->setMinimumWidth(button->fontMetrics().averageCharWidth() * 14);
    QObject::connect(button, &QPushButton::clicked, search, &QAction::trigger);
    return button;
}

} // namespace

TopBar::TopBar(QAction *back, QAction *forward, QAction *search, QWidget *timeField)
    : m_context(new QPushButton),
      m_namespaceBox(makeComboBox(u"namespaceFilter"_s, tr("Namespace"))),

      m_demo(makeLabel(tr("Demo"), "badge")),
      m_insecure(makeLabel(tr("TLS not verified"), "warningBadge")),
      m_dot(makeLabel()),
      m_freshness(makeLabel({}, "muted"))
{
    setObjectName(u"topBar"_s);
    m_context->setObjectName(u"contextButton"_s);
    m_context->setAccessibleName(tr("Context"));
    m_demo->setObjectName(u"demoBadge"_s);
    m_demo->setToolTip(tr("A simulated cluster. None of this is real."));
    m_insecure->setObjectName(u"insecureBadge"_s);
    m_insecure->setToolTip(
        tr("This context has insecure-skip-tls-verify: anyone on the way could pose as the server."));
    m_freshness->setObjectName(u"freshness"_s);
    m_dot->setFixedSize(8, 8);
    connect(m_context, &QPushButton::clicked, this, &TopBar::switchWanted);
    connect(m_namespaceBox, &QComboBox::activated, this,
            [this](int index) { emit namespacesChosen(m_choices.at(index)); });

    auto *layout = new QHBoxLayout(this);
    layout->setContentsMargins(10, 2, 16, 7);
    layout->setSpacing(8);
    for (QWidget *widget : std::initializer_list<QWidget *>{
             makeArrowButton(back, u"←"_s), makeArrowButton(forward, u"→"_s), m_context, m_namespaceBox,
             makeSearchButton(search), timeField, m_demo, m_insecure})
        layout->addWidget(widget, 0, Qt::AlignVCenter);
    layout->addStretch();
    layout->addWidget(m_dot);
    layout->addWidget(m_freshness);
}

void TopBar::setContext(const ContextLabel &context)
{
    // Cut a long name in the middle, because such names differ at their two ends.
    const QString name =
        fontMetrics().elidedText(context.shortName(), Qt::ElideMiddle, fontMetrics().averageCharWidth() * 48);
    m_context->setText(context.name.isEmpty() ? tr("Choose a context") : asButtonText(name));
    m_context->setIcon(context.colour.isEmpty() ? QIcon() : dotIcon(Theme::current().colour(context)));
    const int paddingAndChevron = context.colour.isEmpty() ? 56 : 78;
    m_context->setMinimumWidth(m_context->fontMetrics().horizontalAdvance(m_context->text()) +
                               paddingAndChevron);
    m_context->setToolTip(
        asTooltip(tr("%1\nSwitch context (Ctrl+K)").arg(plainLine(context.name)).trimmed()));
    m_demo->setVisible(context.isDemo);
    m_insecure->setVisible(context.skipsTlsVerification);
}

void TopBar::setNamespaces(const QStringList &offered, const QStringList &chosen)
{
    QList<QStringList> choices{{}};
    for (const QString &name : offered)
        choices.append({name});
    if (!choices.contains(chosen))
        choices.insert(1, chosen);
    // The list holds still while the operator is choosing from it.
    if (m_namespaceBox->view()->isVisible())
        return;
    if (choices != m_choices) {
        m_choices = choices;
        m_namespaceBox->clear();
        for (const QStringList &choice : std::as_const(choices))
            m_namespaceBox->addItem(choice.isEmpty() ? tr("All namespaces") : plainLine(shortList(choice)));
        widenPopup(*m_namespaceBox);
    }
    m_namespaceBox->setCurrentIndex(int(choices.indexOf(chosen)));
}

void TopBar::setFreshness(const Freshness &freshness)
{
    constexpr std::array tones{Tone::Neutral, Tone::Good, Tone::Warning, Tone::Warning, Tone::Fault};
    const QColor colour = Theme::current().colour(tones.at(size_t(freshness.level)));
    if (const QString sheet = u"background: %1; border-radius: 4px"_s.arg(colour.name());
        m_dot->styleSheet() != sheet)
        m_dot->setStyleSheet(sheet);
    m_freshness->setText(freshness.text);
}

} // namespace batchscope
