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

/// Standard widgets, set up so that text from a cluster stays text. The theme styles them by `role`.
namespace batchscope {

QLabel *makeLabel(const QString &text = {}, const char *role = nullptr);
/// Wraps, and can be selected and copied.
QLabel *makeParagraph(const char *role = nullptr);
QFrame *makeCard();
QFrame *makeTableCard(QWidget *table);
QComboBox *makeComboBox(const QString &objectName, const QString &accessibleName);
/// `hint` is also its accessible name. It is as wide as that many characters.
QLineEdit *makeField(const QString &objectName, const QString &hint, int characters);
/// Adds a row with a field to the form.
QLineEdit *addField(QFormLayout &form, const QString &label, const QString &objectName, const QString &text,
                    const QString &hint);
/// So that long entries can be read in the list, though not in the box.
void widenPopup(const QComboBox &box);

/// The menu keeps its own parent.
QToolButton *makeMenuButton(const QString &text, QMenu *menu);
QToolButton *makeToolButton(const QString &text);
/// Lets the arrow keys in a search field move through its list.
void steerFrom(QLineEdit *field, QWidget *list);
/// As `cutTo`, for a width in pixels.
QString elided(const QFontMetricsF &metrics, const QString &text, double width,
               const QStringList &others = {});
/// Side by side. A null stands for the space that is left over.
QWidget *makeRow(std::initializer_list<QWidget *> widgets);
/// Cancel and Save for the dialog, beside the label that says why it cannot be saved. `verb` replaces "Save".
QHBoxLayout *makeSaveRow(QDialog &dialog, QLabel *problem, const QString &verb = {});
QIcon dotIcon(const QColor &colour);
/// Scrolls up and down when the layout needs more room than there is.
QWidget *makeScrolling(QLayout *layout);
QScrollArea *makeScrolling(QWidget *content = nullptr);

/// Deletes itself once it is answered.
QMessageBox *makeQuestion(QWidget *parent, const QString &title, const QString &text);

/// Tooltips guess at rich text, so they are given it, escaped.
QString asTooltip(const QString &plainText);
/// Buttons take "&" for a mnemonic.
QString asButtonText(const QString &plainText);

/// A row of buttons of which one is chosen.
class Segments : public QWidget
{
    Q_OBJECT

public:
    /// `name` says what is chosen. `onChosen` is called for the operator's choices only.
    Segments(const QString &name, const QStringList &texts, int chosen,
             const std::function<void(int)> &onChosen);

    QAbstractButton &button(int index) const;

private:
    QButtonGroup *m_group;
};

/// One line that gives way to its neighbours: it is cut with an ellipsis, and whole in its tooltip.
/// The tooltip also has its accessible description.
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
