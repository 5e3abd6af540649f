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

/// One row's detail. Under its whole name it has an explanation and facts, beside a list in sections.
class DetailCard : public QFrame
{
    Q_OBJECT

signals:
    void closeWanted();

protected:
    DetailCard(const QString &objectName, const QStringList &sections);

    struct About {
        ObjectName object; ///< For the button that shows its YAML. Without a name, there is none.
        QString title;
        QStringList summary; ///< Short phrases for the line under the title.
        QString explanation;
        std::vector<Fact> facts;
        std::vector<NamedLink> links; ///< For the names in the summary, the explanation and the facts.
    };

    void setAbout(const About &about);
    /// Between the explanation and the list.
    void addColumn(QWidget *column);
    /// The widget takes the place of the list in that section.
    void setSectionWidget(int section, QWidget *widget);
    /// Of the first sections. Unless the operator has chosen a later one, the first that is shown comes to
    /// the front.
    void setSectionsShown(const QList<bool> &areShown);
    /// Before the one for the YAML.
    void addButton(QToolButton *button);
    /// Adds a button with a menu for the changes that can be simulated.
    QMenu &addWhatIfMenu();
    void setWhatIfShown(bool isShown);
    void fill();
    /// Nothing while it loads.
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
