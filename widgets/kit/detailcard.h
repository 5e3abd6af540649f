#pragma once

#include "models/cluster/objectname.h"
#include "widgets/kit/fact.h"
#include "widgets/kit/twolinelist.h"

#include <QFrame>

class QFormLayout;
class QHBoxLayout;
class QLabel;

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
        ObjectName object; ///< For the button that shows its YAML.
        QString title;
        QStringList summary; ///< Short phrases for the line under the title.
        QString explanation;
        std::vector<Fact> facts;
        std::vector<NamedLink> links; ///< For the names in the summary, the explanation and the facts.
    };

    void setAbout(const About &about);
    /// Between the explanation and the list.
    void addColumn(QWidget *column);
    /// A hidden section gives way to the next, and the first comes to the front when it is shown again.
    void setFirstSectionShown(bool isShown);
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
    TwoLineList *m_list;
};

} // namespace batchscope
