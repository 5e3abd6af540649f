#pragma once

#include "models/history/usage.h"

namespace batchscope {

/// What a period's digest says, for people who do not have the app. All of its text is plain.
class Digest
{
public:
    struct Tile {
        QString value;
        QString caption;
        QString note;
    };

    /// Its first column is text, and the others are figures.
    struct Grid {
        QStringList header;
        QList<QStringList> rows;
        QStringList total; ///< Empty for none.
    };

    enum class Picture { None, Teams, Capacity, Demand };

    struct Section {
        QString heading;
        QString text;
        Picture picture = Picture::None;
        Grid grid; ///< It may have no rows.
    };

    /// The groupings whose usage the constructor takes, in its order.
    static std::vector<UsageGrouping> groupings(bool hasSeveralClusters);
    explicit Digest(std::vector<UsagePtr> usages) : m_usages(std::move(usages)) {}

    /// By team.
    const Usage &usage() const { return *m_usages.front(); }
    const UsagePtr &sharedUsage() const { return m_usages.front(); }

    QString title() const;
    /// The clusters, the namespaces and the period.
    QString subtitle() const;
    /// Five, which tell the whole period.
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
