#pragma once

#include <QColor>
#include <QFrame>
#include <QIcon>
#include <QLabel>
#include <QMessageBox>
#include <QScrollArea>

class QAbstractButton;
class QButtonGroup;
class QComboBox;
class QDialog;
class QFormLayout;
class QHBoxLayout;
class QLineEdit;
class QMenu;
class QToolButton;

/// The functions here make standard widgets, set up so that text from a cluster is never read as rich text.
/// The theme styles a widget by its `role`.
namespace batchscope {

QLabel *makeLabel(const QString &text = {}, const char *role = nullptr);
/// Makes a label whose text wraps, and can be selected and copied.
QLabel *makeParagraph(const char *role = nullptr);
QFrame *makeCard();
QFrame *makeTableCard(QWidget *table);
QComboBox *makeComboBox(const QString &objectName, const QString &accessibleName);
/// Makes a field that is `characters` wide. `hint` is its placeholder text and its accessible name.
QLineEdit *makeField(const QString &objectName, const QString &hint, int characters);
/// Adds a row with a field to the form.
QLineEdit *addField(QFormLayout &form, const QString &label, const QString &objectName, const QString &text,
                    const QString &hint);
/// Widens the box's popup list, so that entries too long for the box can be read there.
void widenPopup(const QComboBox &box);

/// Makes a button that opens the menu. The button does not take ownership of the menu.
QToolButton *makeMenuButton(const QString &text, QMenu *menu);
QToolButton *makeToolButton(const QString &text);
/// Lets the arrow keys in a search field move through its list.
void steerFrom(QLineEdit *field, QWidget *list);
/// Cuts the text to a width in pixels, with an ellipsis. As with `cutTo`, a name keeps the part that tells it
/// from `others`.
QString elided(const QFontMetricsF &metrics, const QString &text, double width,
               const QStringList &others = {});
/// Puts the widgets side by side. A null entry stretches to fill the spare room.
QWidget *makeRow(std::initializer_list<QWidget *> widgets);
/// Makes a row with the dialog's Cancel and Save buttons, beside the label `problem`, which says why saving
/// was refused. `verb`, if given, replaces "Save".
QHBoxLayout *makeSaveRow(QDialog &dialog, QLabel *problem, const QString &verb = {});
QIcon dotIcon(const QColor &colour);
/// Wraps the layout in an area that scrolls when the layout needs more room than there is.
QWidget *makeScrolling(QLayout *layout);
QScrollArea *makeScrolling(QWidget *content = nullptr);

/// Makes a message box with only a Cancel button, to which the caller adds others. The box deletes itself
/// when it is closed.
QMessageBox *makeQuestion(QWidget *parent, const QString &title, const QString &text);

/// Escapes plain text and marks it as rich text for a tooltip. Otherwise Qt would guess whether the text is
/// HTML.
QString asTooltip(const QString &plainText);
/// Makes the text one line and doubles each "&", which a button or a menu would take for a mnemonic.
QString asButtonText(const QString &plainText);

/// A row of buttons of which one is chosen.
class Segments : public QWidget
{
    Q_OBJECT

public:
    /// `name` is the accessible name. `onChosen` is called when a button is clicked, and not for the initial
    /// choice.
    Segments(const QString &name, const QStringList &texts, int chosen,
             const std::function<void(int)> &onChosen);

    QAbstractButton &button(int index) const;

private:
    QButtonGroup *m_group;
};

/// A one-line label that shrinks to make room for its neighbours. Text that does not fit is cut with an
/// ellipsis, and shown whole in the tooltip. The tooltip also has the label's accessible description.
class ElidedLabel : public QLabel
{
    Q_OBJECT

public:
    explicit ElidedLabel(const char *role = nullptr);

    QSize minimumSizeHint() const override { return {0, QLabel::minimumSizeHint().height()}; }

protected:
    bool event(QEvent *event) override;
    void paintEvent(QPaintEvent *event) override;
};

} // namespace batchscope
