#include "models/history/sqlite.h"

#include "models/history/tiers.h"

#include <QFileInfo>
#include <QSqlError>
#include <QUrl>

namespace batchscope {

Sqlite::Sqlite(const QString &path, Access access)
    : m_name(QString::number(quintptr(this))), m_database(QSqlDatabase::addDatabase(u"QSQLITE"_s, m_name))
{
    QString name = path.isEmpty() ? u":memory:"_s : path;
    QString options = u"QSQLITE_BUSY_TIMEOUT=1000"_s;
    if (access != Access::Write)
        options += u";QSQLITE_OPEN_READONLY"_s;
    if (access == Access::ReadAlone) {
        // A killed writer leaves a write-ahead log. Without file locks, SQLite can index that log in memory.
        const bool hasLog = QFileInfo(path + u"-wal"_s).size() > 0;
        name = QUrl::fromLocalFile(path).toString(QUrl::FullyEncoded) +
               (hasLog ? u"?vfs=unix-none"_s : u"?immutable=1"_s);
        options += u";QSQLITE_OPEN_URI"_s;
    }
    m_database.setDatabaseName(name);
    m_database.setConnectOptions(options);
    if (!m_database.open())
        note(m_database.lastError());
    if (access == Access::ReadAlone)
        run("PRAGMA locking_mode = EXCLUSIVE");
}

Sqlite::~Sqlite()
{
    m_statements.clear();
    m_database = {};
    QSqlDatabase::removeDatabase(m_name);
}

void Sqlite::note(const QSqlError &error)
{
    constexpr int primaryCode = 0xff;
    constexpr int busy = 5;
    constexpr int corrupt = 11;
    constexpr int notADatabase = 26;
    const int code = error.nativeErrorCode().toInt() & primaryCode;
    ErrorKind kind = code == busy ? ErrorKind::Throttled : ErrorKind::Unavailable;
    if (code == corrupt || code == notADatabase)
        kind = ErrorKind::Invalid;
    m_failure = Error{kind, error.databaseText().isEmpty() ? error.text() : error.databaseText()};
}

int Sqlite::run(const char *sql, std::initializer_list<QVariant> values, const OnRow &onRow)
{
    if (!onRow)
        return runWhile(sql, values, {});
    return runWhile(sql, values, [&onRow](const QSqlQuery &row) {
        onRow(row);
        return true;
    });
}

void Sqlite::runOnce(const QByteArray &sql)
{
    run(sql.constData());
    m_statements.erase(sql.constData());
}

void Sqlite::createTable(const QByteArray &declaration, bool isTemporary)
{
    runOnce((isTemporary ? "CREATE TEMP TABLE " : "CREATE TABLE ") + declaration);
}

int Sqlite::runWhile(const char *sql, std::initializer_list<QVariant> values,
                     const std::function<bool(const QSqlQuery &)> &onRow)
{
    if (m_failure)
        return 0;
    const auto [entry, isNew] = m_statements.try_emplace(sql, m_database);
    QSqlQuery &query = entry->second;
    query.setForwardOnly(true);
    if (isNew && !query.prepare(QString::fromLatin1(sql))) {
        note(query.lastError());
        m_statements.erase(entry);
        return 0;
    }
    for (int position = 0; const QVariant &value : values)
        query.bindValue(position++, value);
    if (query.exec()) {
        while (onRow && query.next() && onRow(query)) {
        }
    }
    if (query.lastError().isValid())
        note(query.lastError());
    const int changed = m_failure ? 0 : query.numRowsAffected();
    query.finish();
    return changed;
}

qint64 Sqlite::number(const char *sql, std::initializer_list<QVariant> values)
{
    qint64 value = 0;
    run(sql, values, [&](const QSqlQuery &row) { value = row.value(0).toLongLong(); });
    return value;
}

Result<void> Sqlite::takeFailure()
{
    const std::optional<Error> failure = std::exchange(m_failure, std::nullopt);
    return failure ? fail(*failure) : Result<void>();
}

Result<void> Sqlite::inTransaction(const std::function<void()> &work)
{
    run("BEGIN IMMEDIATE");
    work();
    run("COMMIT");
    Result<void> outcome = takeFailure();
    if (!outcome) {
        run("ROLLBACK");
        // Ignore a failure of the rollback, since SQLite has often rolled back by itself.
        m_failure.reset();
    }
    return outcome;
}

std::optional<Timestamp> timeIn(const QSqlQuery &row, int column)
{
    const QVariant value = row.value(column);
    return value.isNull() ? std::nullopt : std::optional(Timestamp(1s * value.toLongLong()));
}

QVariant toColumn(std::optional<Timestamp> time)
{
    return time ? QVariant(seconds(*time)) : QVariant();
}

} // namespace batchscope
