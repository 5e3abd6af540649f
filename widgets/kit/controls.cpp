#include "widgets/kit/controls.h"

#include "models/support/text.h"

#include <QAbstractItemView>
#include <QButtonGroup>
#include <QComboBox>
#include <QDialog>
#include <QEvent>
#include <QHBoxLayout>
#include <QLineEdit>
#include <QPainter>
#include <QPixmap>
#include <QPushButton>
#include <QScrollArea>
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

QToolButton *makeMenuButton(const QString &text, QMenu *menu)
{
    auto *button = new QToolButton;
    button->setText(text);
    button->setMenu(menu);
    button->setPopupMode(QToolButton::InstantPopup);
    return button;
}

QWidget *makeSegments(const QStringList &texts, int chosen, const std::function<void(int)> &onChosen)
{
    auto *row = new QWidget;
    auto *layout = new QHBoxLayout(row);
    layout->setContentsMargins({});
    layout->setSpacing(0);
    auto *group = new QButtonGroup(row);
    for (int index = 0; const QString &text : texts) {
        auto *button = new QToolButton;
        button->setText(text);
        button->setCheckable(true);
        button->setChecked(index == chosen);
        group->addButton(button, index++);
        layout->addWidget(button);
    }
    QObject::connect(group, &QButtonGroup::idClicked, row, onChosen);
    return row;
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

QHBoxLayout *makeSaveRow(QDialog &dialog, QLabel *problem)
{
    auto *save = new QPushButton(tr("Save"));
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
    auto *area = new QScrollArea;
    area->setFrameShape(QFrame::NoFrame);
    // It scrolls to whatever within it has the keyboard.
    area->setFocusPolicy(Qt::NoFocus);
    area->setWidgetResizable(true);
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
    constexpr qsizetype longestUnwrapped = 200;
    if (plainText.isEmpty())
        return {};
    return u"<p style='white-space:%1'>%2</p>"_s.arg(
        plainText.size() > longestUnwrapped ? u"pre-wrap"_s : u"pre"_s, plainText.toHtmlEscaped());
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
        setToolTip(sizeHint().width() > width() ? asTooltip(text()) : QString());
    return QLabel::event(event);
}

void ElidedLabel::paintEvent(QPaintEvent * /*event*/)
{
    QPainter painter(this);
    painter.setPen(palette().color(foregroundRole()));
    painter.drawText(contentsRect(), int(alignment()),
                     fontMetrics().elidedText(text(), Qt::ElideRight, contentsRect().width() + 1));
}

} // namespace batchscope
