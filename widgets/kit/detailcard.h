#pragma once

#include "models/cluster/objectname.h"
#include "widgets/kit/fact.h"
#include "widgets/kit/twolinelist.h"

#include <QFrame>

class QFormLayout;
class QHBoxLayout;
class QLabel;
class QMenu;
class QStackedWidget;
class QToolButton;

namespace batchscope {

class LinkedLabel;
class Segments;

/// The base of the cards that show the detail of a table's chosen row. Under a title and a summary, a card
/// has an explanation and facts on the left, and a list with several sections on the right.
class DetailCard : public QFrame
{
    Q_OBJECT

signals:
    void closeWanted();

protected:
    DetailCard(const QString &objectName, const QStringList &sections);

    struct About {
        /// The object that the YAML button shows. The button is hidden if the object's name is empty.
        ObjectName object;
        QString title;
        QStringList summary; ///< Short phrases for the line under the title.
        QString explanation;
        std::vector<Fact> facts;
        /// The names that become links in the summary, the explanation and the facts.
        std::vector<NamedLink> links;
    };

    void setAbout(const About &about);
    /// Inserts the widget between the explanation and the list.
    void addColumn(QWidget *column);
    /// The widget takes the place of the list in that section.
    void setSectionWidget(int section, QWidget *widget);
    /// Shows or hides the first `areShown.size()` sections, of which the last must be shown. If that changes
    /// anything while one of them is in front, the first visible section comes to the front.
    void setSectionsShown(const QList<bool> &areShown);
    /// Adds a button to the header, just before the YAML button.
    void addButton(QToolButton *button);
    /// Adds a button with a menu for the changes that can be simulated.
    QMenu &addWhatIfMenu();
    void setWhatIfShown(bool isShown);
    /// Refills the list from `rowsIn`, for the section in front.
    void fill();
    /// Returns the rows of a section's list. Returns an empty optional while they load.
    virtual std::optional<std::vector<TwoLineList::Row>> rowsIn(int section) const = 0;

private:
    QHBoxLayout *makeHeader();
    void showFacts(const About &about);

    int m_section = 0;
    ObjectName m_object;
    QLabel *m_title;
    LinkedLabel *m_summary;
    LinkedLabel *m_why;
    QFormLayout *m_facts;
    Segments *m_sections;
    QHBoxLayout *m_columns;
    QHBoxLayout *m_header = nullptr;
    QToolButton *m_manifest = nullptr;
    QToolButton *m_whatIf = nullptr;
    QStackedWidget *m_shown;
    QMap<int, QWidget *> m_sectionWidgets;
    TwoLineList *m_list;
};

} // namespace batchscope
