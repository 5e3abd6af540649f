#pragma once

#include "widgets/kit/twolinelist.h"

#include <QFrame>

class QLabel;
class QVBoxLayout;

namespace batchscope {

/// One row's detail: a title, facts and an explanation, beside a list in sections.
class DetailCard : public QFrame
{
    Q_OBJECT

signals:
    void closeWanted();

protected:
    DetailCard(const QString &objectName, const QStringList &sections);

    void setAbout(const QString &title, QStringList facts, const QString &explanation);
    void addToAbout(QLayout *layout);
    void fill();
    /// Nothing while it loads.
    virtual std::optional<std::vector<TwoLineList::Row>> rowsIn(int section) const = 0;

private:
    int m_section = 0;
    QLabel *m_title;
    QLabel *m_facts;
    QLabel *m_why;
    QVBoxLayout *m_about;
    TwoLineList *m_list;
};

} // namespace batchscope
