#include "models/history/schema.h"

#include "models/history/adoptiontables.h"
#include "models/history/failuretables.h"
#include "models/history/forecasttable.h"
#include "models/history/momenttables.h"
#include "models/history/runtables.h"
#include "models/history/samplepacks.h"
#include "models/history/usagetables.h"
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

    "CREATE TABLE idle (pod TEXT NOT NULL, started INTEGER NOT NULL, ended INTEGER NOT NULL, gpus REAL,"
    " below REAL, PRIMARY KEY (pod, started)) WITHOUT ROWID",
    "CREATE INDEX idle_by_end ON idle (ended)",
    "CREATE TABLE spans (what TEXT NOT NULL, started INTEGER NOT NULL, ended INTEGER NOT NULL, value REAL,"
    " PRIMARY KEY (what, started)) WITHOUT ROWID",
    "CREATE TABLE cluster (id TEXT NOT NULL)",
    "INSERT INTO cluster (id) VALUES ('')"};

void createLaterTables(Sqlite &sql, HistoryFormat from, bool isTemporary)
{
    if (from < HistoryFormat::Version5) {
        createFailureTables(sql, isTemporary);
        createUseTable(sql, isTemporary);
    }
    if (from < HistoryFormat::Version6)
        createForecastTable(sql, isTemporary);
    createMomentTables(sql, isTemporary);
    createPackTable(sql, isTemporary);
    createCapacityTable(sql, isTemporary);
}

} // namespace

Result<HistoryFormat> readHistoryFormat(Sqlite &sql)
{
    const qint64 version = sql.number("PRAGMA user_version");
    if (const Result<void> read = sql.takeFailure(); !read)
        return fail(read.error());
    for (const HistoryFormat format :
         {HistoryFormat::Empty, HistoryFormat::Version2, HistoryFormat::Version3, HistoryFormat::Version4,
          HistoryFormat::Version5, HistoryFormat::Version6, HistoryFormat::Current}) {
        if (version == qint64(format))
            return format;
    }
    if (version > qint64(HistoryFormat::Current))
        return fail(ErrorKind::Unsupported,
                    tr("it has format version %1, which needs a newer Batchscope").arg(version));
    return fail(ErrorKind::Unsupported,
                tr("it has format version %1, which is too old to read. Move the file away").arg(version));
}

void imitateCurrentFormat(Sqlite &sql, HistoryFormat format)
{
    if (format == HistoryFormat::Empty || format == HistoryFormat::Current)
        return;
    // Keep the temporary tables in memory, so that reading needs no free disk space.
    sql.run("PRAGMA temp_store = MEMORY");
    imitateRunTables(sql, format);
    if (format < HistoryFormat::Version4)
        imitateAdoptionTables(sql);
    createLaterTables(sql, format, true);
}

Result<void> upgradeHistoryFormat(Sqlite &sql, HistoryFormat from)
{
    return sql.inTransaction([&] {
        if (from == HistoryFormat::Empty) {
            for (const char *statement : tablesOfNewFile)
                sql.run(statement);
        }
        if (from < HistoryFormat::Current) {
            createRunTables(sql, from);
            if (from < HistoryFormat::Version4)
                createAdoptionTables(sql);
            createLaterTables(sql, from, false);
        }
        sql.runOnce("PRAGMA user_version = " + QByteArray::number(int(HistoryFormat::Current)));
    });
}

} // namespace batchscope
