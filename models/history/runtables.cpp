#include "models/history/runtables.h"

#include <QUuid>

namespace batchscope {

namespace {

struct RunTable {
    const char *view;
    const char *rows;
    QByteArrayList plainColumns; ///< The first column is the table's key.
    QByteArrayList textColumns;  ///< Each holds the number of a text.
    const char *declaration;
    const char *onConflict;
};

const std::array<RunTable, 2> &runTables()
{
    static const std::array<RunTable, 2> tables{
        RunTable{
            "runs",
            "run_rows",
            {"uid", "name", "role", "created", "started", "ended", "failed", "succeeded", "gpus", "story"},
            {"resource", "namespace", "queue", "labels", "scheduler", "owner", "requests"},
            "uid TEXT NOT NULL UNIQUE, name TEXT, role INTEGER, created INTEGER, started INTEGER, ended "
            "INTEGER, failed INTEGER,"
            " succeeded INTEGER, gpus INTEGER, story BLOB",
            "started = coalesce(started, excluded.started), queue = coalesce(queue, excluded.queue),"
            " scheduler = coalesce(scheduler, excluded.scheduler), owner = coalesce(excluded.owner, owner),"
            " gpus = coalesce(gpus, excluded.gpus), requests = coalesce(requests, excluded.requests),"
            " story = iif(length(excluded.story) > coalesce(length(story), 0), excluded.story, story),"
            " failed = iif(excluded.ended > ended, excluded.failed, failed),"
            " succeeded = max(succeeded, excluded.succeeded), ended = max(ended, excluded.ended)"},
        RunTable{"holds",
                 "hold_rows",
                 {"pod", "job", "gpus", "started", "ended"},
                 {"namespace", "labels", "node", "gpu_model", "flavor", "owner"},
                 "pod NOT NULL UNIQUE, job TEXT, gpus REAL, started INTEGER NOT NULL, ended INTEGER",
                 "ended = max(ended, excluded.ended), node = coalesce(node, excluded.node), gpu_model = "
                 "coalesce(gpu_model, excluded.gpu_model),"
                 " flavor = coalesce(flavor, excluded.flavor), owner = coalesce(owner, excluded.owner)"}};
    return tables;
}

/// Repeats `pattern` for each column, after a comma and with the column's name in place of every "%".
QByteArray forEachColumn(const QByteArrayList &columns, const QByteArray &pattern)
{
    QByteArray all;
    for (const QByteArray &column : columns)
        all += ", " + QByteArray(pattern).replace('%', column);
    return all;
}

/// Copies the rows of `runs` and `holds` in `schema` into the main tables. Those two must have the texts
/// themselves, and not their numbers.
void copyRunsFrom(Sqlite &sql, const QByteArray &schema)
{
    for (const RunTable &table : runTables()) {
        const QByteArray source = schema + '.' + table.view;
        for (const QByteArray &column : table.textColumns)
            sql.runOnce("INSERT OR IGNORE INTO main.texts (text) SELECT DISTINCT " + column + " FROM " +
                        source + " WHERE " + column + " IS NOT NULL");
        const QByteArray plain = table.plainColumns.join(", ");
        sql.runOnce("INSERT INTO main." + QByteArray(table.rows) + " (" + plain +
                    forEachColumn(table.textColumns, "%") + ") SELECT " + plain +
                    forEachColumn(table.textColumns, "(SELECT id FROM main.texts WHERE text = +%)") +
                    " FROM " + source + " WHERE true ON CONFLICT DO UPDATE SET " + table.onConflict);
    }
}

void shortenPodKeys(Sqlite &sql)
{
    std::vector<std::pair<qint64, Uid>> pods;
    sql.run("SELECT rowid, pod FROM hold_rows WHERE typeof(pod) = 'text'", {}, [&](const QSqlQuery &row) {
        pods.emplace_back(row.value(0).toLongLong(), row.value(1).toByteArray());
    });
    for (const auto &[row, pod] : pods)
        sql.run("UPDATE hold_rows SET pod = ? WHERE rowid = ?", {keyOfPod(pod), row});
}

/// Temporary views that hide the old tables, and add the columns that those lack.
void viewOldTables(Sqlite &sql, HistoryFormat format)
{
    const bool isVersion2 = format == HistoryFormat::Version2;
    sql.runOnce("CREATE TEMP VIEW runs AS SELECT *, EXISTS (SELECT 1 FROM events WHERE events.uid = old.uid "
                "AND event = 'successful')"
                " AS succeeded, NULL AS gpus, NULL AS story, NULL AS owner, NULL AS requests" +
                QByteArray(isVersion2 ? ", NULL AS scheduler" : "") + " FROM main.runs AS old");
    sql.runOnce("CREATE TEMP VIEW holds AS SELECT *, NULL AS owner" +
                QByteArray(isVersion2 ? ", NULL AS node, NULL AS gpu_model, NULL AS flavor" : "") +
                " FROM main.holds");
}

} // namespace

QVariant keyOfPod(const Uid &pod)
{
    const QUuid uuid = QUuid::fromString(QLatin1StringView(pod));
    return uuid.toByteArray(QUuid::WithoutBraces) == pod ? QVariant(uuid.toRfc4122())
                                                         : QString::fromUtf8(pod);
}

Uid podOfKey(const QVariant &key)
{
    return key.typeId() == QMetaType::QByteArray
               ? QUuid::fromRfc4122(key.toByteArray()).toByteArray(QUuid::WithoutBraces)
               : key.toByteArray();
}

void createRunTables(Sqlite &sql, HistoryFormat from)
{
    sql.run("CREATE TABLE texts (id INTEGER PRIMARY KEY, text NOT NULL UNIQUE)");
    for (const RunTable &table : runTables()) {
        const QByteArray rows = table.rows;
        sql.runOnce("CREATE TABLE " + rows + " (" + table.declaration +
                    forEachColumn(table.textColumns, "% INTEGER") + ')');
        sql.runOnce("CREATE INDEX " + rows + "_by_end ON " + rows + " (ended)");
    }
    if (from != HistoryFormat::Empty) {
        viewOldTables(sql, from);
        copyRunsFrom(sql, "temp");
        shortenPodKeys(sql);
    }
    for (const RunTable &table : runTables()) {
        const QByteArray view = table.view;
        sql.runOnce("DROP VIEW IF EXISTS temp." + view);
        sql.runOnce("DROP TABLE IF EXISTS main." + view);
        sql.runOnce("CREATE VIEW main." + view + " AS SELECT " + table.plainColumns.join(", ") +
                    forEachColumn(table.textColumns, "(SELECT text FROM texts WHERE id = own.%) AS %") +
                    " FROM " + table.rows + " AS own");
    }
}

void imitateRunTables(Sqlite &sql, HistoryFormat format)
{
    viewOldTables(sql, format);
    for (const RunTable &table : runTables())
        sql.runOnce("CREATE TEMP VIEW " + QByteArray(table.rows) + " AS SELECT * FROM temp." + table.view);
}

void copyRunsFromOther(Sqlite &sql)
{
    copyRunsFrom(sql, "other");
}

} // namespace batchscope
