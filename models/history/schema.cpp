#include "models/history/schema.h"

#include "models/history/adoptiontables.h"
#include "models/history/failuretables.h"
#include "models/history/forecasttable.h"
#include "models/history/usetable.h"

#include <array>

namespace batchscope {
namespace {

constexpr std::array tablesOfNewFile{
    "CREATE TABLE events (uid TEXT NOT NULL, event TEXT NOT NULL, ordinal INTEGER NOT NULL,"
    " time INTEGER NOT NULL, objects TEXT, resource TEXT, namespace TEXT, name TEXT, managed TEXT,"
    " reason TEXT, waited REAL, PRIMARY KEY (uid, event, ordinal)) WITHOUT ROWID",
    "CREATE INDEX events_by_time ON events (time)",
    "CREATE TABLE series (id INTEGER PRIMARY KEY, metric TEXT NOT NULL, labels TEXT NOT NULL,"
    " UNIQUE (metric, labels))",
    "CREATE TABLE samples (series INTEGER NOT NULL, resolution INTEGER NOT NULL, time INTEGER NOT NULL,"
    " low REAL, high REAL, sum REAL, seconds REAL, PRIMARY KEY (series, resolution, time)) WITHOUT ROWID",
    "CREATE TABLE horizon (time INTEGER NOT NULL)",
    "INSERT INTO horizon (time) VALUES (0)",
    "CREATE TABLE runs (uid TEXT PRIMARY KEY, resource TEXT, namespace TEXT, name TEXT, queue TEXT,"
    " labels TEXT, role INTEGER, created INTEGER, started INTEGER, ended INTEGER, failed INTEGER,"
    " scheduler TEXT) WITHOUT ROWID",
    "CREATE INDEX runs_by_end ON runs (ended)",
    "CREATE TABLE holds (pod TEXT PRIMARY KEY, job TEXT, namespace TEXT, labels TEXT, gpus REAL,"
    " started INTEGER NOT NULL, ended INTEGER, node TEXT, gpu_model TEXT, flavor TEXT) WITHOUT ROWID",
    "CREATE INDEX holds_by_end ON holds (ended)",
    "CREATE TABLE idle (pod TEXT NOT NULL, started INTEGER NOT NULL, ended INTEGER NOT NULL, gpus REAL,"
    " below REAL, PRIMARY KEY (pod, started)) WITHOUT ROWID",
    "CREATE INDEX idle_by_end ON idle (ended)",
    "CREATE TABLE spans (what TEXT NOT NULL, started INTEGER NOT NULL, ended INTEGER NOT NULL, value REAL,"
    " PRIMARY KEY (what, started)) WITHOUT ROWID",
    "CREATE TABLE cluster (id TEXT NOT NULL)",
    "INSERT INTO cluster (id) VALUES ('')"};

void addColumnsOfVersion3(Sqlite &sql)
{
    sql.run("ALTER TABLE holds ADD COLUMN node TEXT");
    sql.run("ALTER TABLE holds ADD COLUMN gpu_model TEXT");
    sql.run("ALTER TABLE holds ADD COLUMN flavor TEXT");
    sql.run("ALTER TABLE runs ADD COLUMN scheduler TEXT");
}

} // namespace

Result<HistoryFormat> readHistoryFormat(Sqlite &sql)
{
    const qint64 version = sql.number("PRAGMA user_version");
    if (const Result<void> read = sql.takeFailure(); !read)
        return fail(read.error());
    for (const HistoryFormat format :
         {HistoryFormat::Empty, HistoryFormat::Version2, HistoryFormat::Version3, HistoryFormat::Version4,
          HistoryFormat::Version5, HistoryFormat::Current}) {
        if (version == qint64(format))
            return format;
    }
    if (version > qint64(HistoryFormat::Current))
        return fail(ErrorKind::Unsupported,
                    tr("it has format version %1, which needs a newer Batchscope").arg(version));
    return fail(ErrorKind::Unsupported,
                tr("it has format version %1, which is too old to read. Move the file away").arg(version));
}

Result<void> upgradeHistoryFormat(Sqlite &sql, HistoryFormat from)
{
    return sql.inTransaction([&] {
        if (from == HistoryFormat::Empty) {
            for (const char *statement : tablesOfNewFile)
                sql.run(statement);
        } else if (from == HistoryFormat::Version2) {
            addColumnsOfVersion3(sql);
        }
        if (from < HistoryFormat::Version4)
            createAdoptionTables(sql);
        if (from < HistoryFormat::Version5) {
            createFailureTables(sql, false);
            createUseTable(sql, false);
        }
        if (from < HistoryFormat::Current)
            createForecastTable(sql, false);
        static const std::string setVersion =
            "PRAGMA user_version = " + std::to_string(int(HistoryFormat::Current));
        sql.run(setVersion.c_str());
    });
}

} // namespace batchscope
