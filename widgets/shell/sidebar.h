#pragma once

#include "models/analysis/drilldown.h"

#include <QListWidget>

namespace batchscope {

/// The list of pages, in groups under headings.
class Sidebar : public QListWidget
{
    Q_OBJECT

public:
    Sidebar();

    void addHeading(const QString &text);
    /// Renames the heading of the group that begins with the page `first`.
    void renameHeading(Drilldown::Page first, const QString &text);
    void addPage(Drilldown::Page page, const QString &title);
    /// Marks the page that is shown, and emits nothing.
    void markPage(Drilldown::Page page);

signals:
    void pageWanted(batchscope::Drilldown::Page page);

private:
    int rowOf(Drilldown::Page page) const;

    std::map<int, Drilldown::Page> m_pageAt;
};

} // namespace batchscope
