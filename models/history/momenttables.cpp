#include "models/history/momenttables.h"

#include "models/history/tiers.h"

namespace batchscope {

namespace {

void insertBlock(Sqlite &sql, qint64 chain, qint64 started, bool isLoose, const QByteArray &block)
{
    sql.run("INSERT INTO moments (chain, started, loose, changes) VALUES (?, ?, ?, ?)",
            {chain, started, isLoose, block});
}

void mergeLooseBlocks(Sqlite &sql, qint64 chain)
{
    std::vector<QByteArray> blocks;
    std::optional<qint64> started;
    sql.run("SELECT started, changes FROM moments WHERE loose AND chain = ? ORDER BY started, rowid", {chain},
            [&](const QSqlQuery &row) {
                started = started.value_or(row.value(0).toLongLong());
                blocks.push_back(row.value(1).toByteArray());
            });
    try {
        const QByteArray merged = mergeBlocks(blocks);
        sql.run("DELETE FROM moments WHERE loose AND chain = ?", {chain});
        insertBlock(sql, chain, started.value_or(chain), false, merged);
    } catch (const protozero::exception &) {
        // The moments before the damaged row can still be read.
        sql.run("UPDATE moments SET loose = 0 WHERE loose AND chain = ?", {chain});
    }
}

void deleteChainsWithoutStretch(Sqlite &sql)
{
    sql.run(
        "DELETE FROM moments WHERE chain IN (SELECT chain FROM moments EXCEPT SELECT chain FROM stretches)");
}

} // namespace

void createMomentTables(Sqlite &sql, bool isTemporary)
{
    sql.createTable("moments (chain INTEGER NOT NULL, started INTEGER NOT NULL, loose INTEGER NOT NULL, "
                    "changes BLOB NOT NULL)",
                    isTemporary);
    sql.createTable("stretches (chain INTEGER NOT NULL, started INTEGER NOT NULL, ended INTEGER NOT NULL, "
                    "PRIMARY KEY (chain, started)) WITHOUT ROWID",
                    isTemporary);
    sql.run("CREATE INDEX moments_by_time ON moments (chain, started)");
    sql.run("CREATE INDEX loose_moments ON moments (chain) WHERE loose");
}

void writeMoments(Sqlite &sql, const MomentRows &rows)
{
    const qint64 chain = seconds(rows.chain);
    const qint64 now = seconds(rows.at);
    if (rows.beginsChain) {
        // Replace any chain that began in the same second. That happens if the program restarts at once, or
        // the clock was set back.
        sql.run("DELETE FROM moments WHERE chain = ?", {chain});
        sql.run("DELETE FROM stretches WHERE chain = ?", {chain});
    }
    if (rows.continues)
        sql.run("UPDATE stretches SET ended = ? WHERE chain = ? AND started = (SELECT max(started) FROM "
                "stretches WHERE chain = ?)",
                {now, seconds(*rows.continues), seconds(*rows.continues)});
    if (rows.beginsChain || !rows.continues) {
        sql.run("INSERT OR REPLACE INTO stretches (chain, started, ended) VALUES (?, ?, ?)",
                {chain, now, now});
    }
    for (const QByteArray &block : rows.blocks)
        insertBlock(sql, chain, now, !rows.beginsChain, block);
}

void compactMoments(Sqlite &sql)
{
    constexpr qint64 mostRows = 1000;
    constexpr qint64 mostBytes = qint64(512) * 1024;
    QList<qint64> chains;
    sql.run(
        "SELECT chain FROM moments WHERE loose GROUP BY chain"
        " HAVING count(*) >= ? OR sum(length(changes)) >= ? OR chain < (SELECT max(chain) FROM stretches)",
        {mostRows, mostBytes}, [&](const QSqlQuery &row) { chains.append(row.value(0).toLongLong()); });
    for (const qint64 chain : std::as_const(chains))
        mergeLooseBlocks(sql, chain);
}

void copyMomentsFromOther(Sqlite &sql)
{
    // Skip a chain that began in the same second as one of ours. The two number their subjects differently,
    // so they cannot be mixed.
    sql.run("INSERT INTO main.moments SELECT * FROM other.moments WHERE chain NOT IN (SELECT chain FROM "
            "main.stretches) ORDER BY rowid");
    sql.run("INSERT INTO main.stretches SELECT * FROM other.stretches WHERE chain NOT IN (SELECT chain FROM "
            "main.stretches)");
}

void deleteMomentsBefore(Sqlite &sql, Timestamp horizon)
{
    if (sql.run("DELETE FROM stretches WHERE ended < ?", {seconds(horizon)}) > 0)
        deleteChainsWithoutStretch(sql);
    sql.run("UPDATE OR REPLACE stretches SET started = ? WHERE started < ?",
            {seconds(horizon), seconds(horizon)});
}

void deleteChainsBefore(Sqlite &sql, Timestamp horizon)
{
    // The latest chain is still being added to.
    if (sql.run("DELETE FROM stretches WHERE chain IN (SELECT chain FROM stretches GROUP BY chain HAVING "
                "max(ended) < ?)"
                " AND chain < (SELECT max(chain) FROM stretches)",
                {seconds(horizon)}) > 0)
        deleteChainsWithoutStretch(sql);
}

std::vector<TimeRange> readStretches(Sqlite &sql)
{
    std::vector<TimeRange> stretches;
    sql.run("SELECT started, ended FROM stretches ORDER BY started", {}, [&](const QSqlQuery &row) {
        stretches.push_back({timeIn(row, 0).value_or(Timestamp()), timeIn(row, 1).value_or(Timestamp())});
    });
    return stretches;
}

std::optional<MomentParts> readMomentParts(Sqlite &sql, Timestamp at)
{
    const qint64 time = seconds(at);
    const qint64 chain =
        sql.number("SELECT max(chain) FROM stretches WHERE started <= ? AND ended >= ?", {time, time});
    if (chain == 0)
        return std::nullopt;

    std::vector<QByteArray> blocks;
    sql.run("SELECT changes FROM moments WHERE chain = ? AND started <= ? ORDER BY started, rowid",
            {chain, time}, [&](const QSqlQuery &row) { blocks.push_back(row.value(0).toByteArray()); });
    MomentParts parts;
    for (const QByteArray &block : blocks)
        parts.apply(block, time - chain);
    return parts;
}

} // namespace batchscope
