#include "widgets/kit/controls.h"

#include "models/support/shortnames.h"
#include "models/support/text.h"

#include <QAbstractItemView>
#include <QButtonGroup>
#include <QComboBox>
#include <QCoreApplication>
#include <QDialog>
#include <QEvent>
#include <QFormLayout>
#include <QHBoxLayout>
#include <QKeyEvent>
#include <QLineEdit>
#include <QPainter>
#include <QPixmap>
#include <QPushButton>
#include <QShortcut>
#include <QStyledItemDelegate>
#include <QToolButton>

namespace batchscope {

QLabel *makeLabel(const QString &text, const char *role)
{
    auto *label = new QLabel;
    label->setTextFormat(Qt::PlainText);
    label->setText(text);
    label->setProperty("role", QString::fromLatin1(role));
    return label;
}

QLabel *makeParagraph(const char *role)
{
    QLabel *label = makeLabel({}, role);
    label->setWordWrap(true);
    label->setTextInteractionFlags(Qt::TextSelectableByMouse);
    // A long path or URL must not widen the window.
    label->setMinimumWidth(1);
    return label;
}

QFrame *makeCard()
{
    auto *card = new QFrame;
    card->setProperty("role", u"card"_s);
    return card;
}

QFrame *makeTableCard(QWidget *table)
{
    QFrame *card = makeCard();
    auto *layout = new QVBoxLayout(card);
    layout->setContentsMargins(6, 4, 6, 6);
    layout->addWidget(table);
    return card;
}

QComboBox *makeComboBox(const QString &objectName, const QString &accessibleName)
{
    auto *box = new QComboBox;
    box->setObjectName(objectName);
    box->setAccessibleName(accessibleName);
    box->setItemDelegate(new QStyledItemDelegate(box));
    box->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    box->setMinimumContentsLength(13);
    box->setMaxVisibleItems(20);
    return box;
}

QLineEdit *makeField(const QString &objectName, const QString &hint, int characters)
{
    auto *field = new QLineEdit;
    field->setObjectName(objectName);
    field->setPlaceholderText(hint);
    field->setAccessibleName(hint);
    field->setFixedWidth(field->fontMetrics().averageCharWidth() * characters);
    return field;
}

void widenPopup(const QComboBox &box)
{
    constexpr int widest = 520;
    box.view()->setMinimumWidth(std::min(box.view()->sizeHintForColumn(0) + 30, widest));
}

QToolButton *makeToolButton(const QString &text)
{
    auto *button = new QToolButton;
    button->setText(text);
    return button;
}

QToolButton *makeMenuButton(const QString &text, QMenu *menu)
{
    QToolButton *button = makeToolButton(text);
    button->setMenu(menu);
    button->setPopupMode(QToolButton::InstantPopup);
    return button;
}

Segments::Segments(const QString &name, const QStringList &texts, int chosen,
                   const std::function<void(int)> &onChosen)
    : m_group(new QButtonGroup(this))
{
    setAccessibleName(name);
    auto *layout = new QHBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(0);
    for (int index = 0; const QString &text : texts) {
        QToolButton *button = makeToolButton(text);
        button->setProperty("role", u"segment"_s);
        button->setAccessibleDescription(name);
        button->setCheckable(true);
        button->setChecked(index == chosen);
        m_group->addButton(button, index++);
        layout->addWidget(button);
    }
    connect(m_group, &QButtonGroup::idClicked, this, onChosen);
}

QAbstractButton &Segments::button(int index) const
{
    return *m_group->button(index);
}

void steerFrom(QLineEdit *field, QWidget *list)
{
    for (const Qt::Key key : {Qt::Key_Up, Qt::Key_Down, Qt::Key_PageUp, Qt::Key_PageDown}) {
        auto *shortcut = new QShortcut(QKeySequence(key), field, nullptr, nullptr, Qt::WidgetShortcut);
        QObject::connect(shortcut, &QShortcut::activated, list, [list, key] {
            QKeyEvent press(QEvent::KeyPress, key, {});
            // Call the handler directly, because sending the event would trigger this shortcut again.
            static_cast<QObject *>(list)->event(&press);
        });
    }
}

QString elided(const QFontMetricsF &metrics, const QString &text, double width, const QStringList &others)
{
    QString cut = metrics.elidedText(text, endsInName(text) ? Qt::ElideMiddle : Qt::ElideRight, width);
    if (others.isEmpty() || cut == text || !endsInName(text))
        return cut;
    for (qsizetype characters = std::min(cut.size(), text.size() - 1); characters > 0; --characters) {
        cut = cutTo(text, characters, others);
        if (metrics.horizontalAdvance(cut) <= width)
            break;
    }
    return cut;
}

QWidget *makeRow(std::initializer_list<QWidget *> widgets)
{
    auto *row = new QWidget;
    auto *layout = new QHBoxLayout(row);
    layout->setContentsMargins({});
    layout->setSpacing(8);
    for (QWidget *widget : widgets) {
        if (widget)
            layout->addWidget(widget);
        else
            layout->addStretch();
    }
    return row;
}

QHBoxLayout *makeSaveRow(QDialog &dialog, QLabel *problem, const QString &verb)
{
    auto *save = new QPushButton(verb.isEmpty() ? tr("Save") : verb);
    auto *cancel = new QPushButton(tr("Cancel"));
    save->setProperty("role", u"primary"_s);
    save->setDefault(true);
    QObject::connect(save, &QPushButton::clicked, &dialog, &QDialog::accept);
    QObject::connect(cancel, &QPushButton::clicked, &dialog, &QDialog::reject);
    auto *row = new QHBoxLayout;
    row->addWidget(problem, 1);
    row->addWidget(cancel);
    row->addWidget(save);
    return row;
}

QIcon dotIcon(const QColor &colour)
{
    QPixmap pixmap(48, 48);
    pixmap.fill(Qt::transparent);
    QPainter painter(&pixmap);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(Qt::NoPen);
    painter.setBrush(colour);
    painter.drawEllipse(pixmap.rect().adjusted(8, 8, -8, -8));
    return {pixmap};
}

QWidget *makeScrolling(QLayout *layout)
{
    auto *content = new QWidget;
    layout->setContentsMargins({});
    content->setLayout(layout);
    return makeScrolling(content);
}

QScrollArea *makeScrolling(QWidget *content)
{
    auto *area = new QScrollArea;
    area->setFrameShape(QFrame::NoFrame);
    // The area needs no focus of its own, because it scrolls to the child that has the focus.
    area->setFocusPolicy(Qt::NoFocus);
    area->setWidgetResizable(true);
    if (content)
        area->setWidget(content);
    return area;
}

QMessageBox *makeQuestion(QWidget *parent, const QString &title, const QString &text)
{
    auto *box = new QMessageBox(QMessageBox::NoIcon, title, text, QMessageBox::Cancel, parent);
    box->setTextFormat(Qt::PlainText);
    box->setDefaultButton(QMessageBox::Cancel);
    box->setAttribute(Qt::WA_DeleteOnClose);
    return box;
}

QString asTooltip(const QString &plainText)
{
    constexpr qsizetype longestUnwrapped = 90;
    if (plainText.isEmpty())
        return {};
    const bool wraps = std::ranges::any_of(
        plainText.split(u'\n'), [](const QString &line) { return line.size() > longestUnwrapped; });
    return u"<p style='white-space:%1'>%2</p>"_s.arg(wraps ? u"pre-wrap"_s : u"pre"_s,
                                                     plainText.toHtmlEscaped());
}

QString asButtonText(const QString &plainText)
{
    return plainLine(plainText).replace(u'&', u"&&"_s);
}

ElidedLabel::ElidedLabel(const char *role)
{
    setTextFormat(Qt::PlainText);
    setProperty("role", QString::fromLatin1(role));
}

bool ElidedLabel::event(QEvent *event)
{
    if (event->type() == QEvent::ToolTip)
        setToolTip(asTooltip(
            QString((sizeHint().width() > width() ? text() : QString()) + u'\n' + accessibleDescription())
                .trimmed()));
    return QLabel::event(event);
}

void ElidedLabel::paintEvent(QPaintEvent * /*event*/)
{
    QPainter painter(this);
    painter.setPen(palette().color(foregroundRole()));
    painter.drawText(contentsRect(), int(alignment()),
                     elided(fontMetrics(), text(), contentsRect().width() + 1));
}

QLineEdit *addField(QFormLayout &form, const QString &label, const QString &objectName, const QString &text,
                    const QString &hint)
{
    auto *field = new QLineEdit(text);
    field->setObjectName(objectName);
    field->setPlaceholderText(hint);
    form.addRow(label, field);
    return field;
}

} // namespace batchscope
