#pragma once

#include "widgets/kit/twolinelist.h"

#include <QFrame>

class QHBoxLayout;
class QLabel;
class QVBoxLayout;

namespace batchscope {

/// One row's detail: a title, facts and an explanation, beside a list in sections.
class DetailCard : public QFrame
{
    Q_OBJECT

signals:
    void closeWanted();
    /// A row of the list was clicked, or chosen with the keyboard.
    void rowActivated(int section, int row);

protected:
    DetailCard(const QString &objectName, const QStringList &sections);

    void setAbout(const QString &title, QStringList facts, const QString &explanation);
    void addToAbout(QLayout *layout);
    /// Between the explanation and the list.
    void addColumn(QWidget *column);
    /// A hidden section gives way to the next, and the first comes to the front when it is shown again.
    void setFirstSectionShown(bool isShown);
    void fill();
    /// Nothing while it loads.
    virtual std::optional<std::vector<TwoLineList::Row>> rowsIn(int section) const = 0;

private:
    int m_section = 0;
    QLabel *m_title;
    QLabel *m_facts;
    QLabel *m_why;
    QVBoxLayout *m_about;
    QWidget *m_sections = nullptr;
    QHBoxLayout *m_columns;
    TwoLineList *m_list;
};

} // namespace batchscope
