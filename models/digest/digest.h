#pragma once

#include "models/history/usage.h"

namespace batchscope {

/// What a period's digest says, for people who do not have the app. Its strings are plain text, without
/// markup.
class Digest
{
public:
    struct Tile {
        QString value;
        QString caption;
        QString note;
    };

    /// A table. Its first column is text, and the others are figures.
    struct Grid {
        QStringList header;
        QList<QStringList> rows;
        QStringList total; ///< Empty if the table has no row of totals.
    };

    enum class Picture { None, Teams, Capacity, Demand };

    struct Section {
        QString heading;
        QString text;
        Picture picture = Picture::None;
        Grid grid; ///< Without rows if the section has no table.
    };

    /// The constructor takes a usage for each of these groupings, in this order.
    static std::vector<UsageGrouping> groupings(bool hasSeveralClusters);
    explicit Digest(std::vector<UsagePtr> usages) : m_usages(std::move(usages)) {}

    /// The usage grouped by team.
    const Usage &usage() const { return *m_usages.front(); }
    const UsagePtr &sharedUsage() const { return m_usages.front(); }

    QString title() const;
    /// The clusters, the namespaces and the period.
    QString subtitle() const;
    /// Five sentences that sum up the period: its total, teams, capacity, failures and waits.
    QStringList sentences() const;
    /// How much of the period was recorded, and what that leaves out.
    QString coverage() const;
    bool isWellRecorded() const;
    std::vector<Tile> tiles() const;
    std::vector<Section> sections() const;
    /// What each figure means.
    QStringList notes() const;
    QString footer() const;

private:
    std::vector<UsagePtr> m_usages;
};

} // namespace batchscope
