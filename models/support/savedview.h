#pragma once

#include <QStringList>

namespace batchscope {

/// A page with its filters, saved under a name. The values are spelt as in settings.json.
struct SavedView {
    QString name;
    QString page;
    QString filter;
    QString framework;
    QString state;
    QString reason;
    QStringList namespaces;
    bool showsDeleted = false;
    QString by;
    QString since;
    QString until;

    bool operator==(const SavedView &) const = default;
};

/// The words for the window's pages, in the order of `Drilldown::Page`.
inline const QStringList &pageKeys()
{
    static const QStringList keys =
        QStringLiteral(
            "overview jobs queues nodes findings what-if failures activity usage integrations metrics "
            "boards fleet sources")
            .split(u' ');
    return keys;
}

} // namespace batchscope
