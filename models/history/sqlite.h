#pragma once

#include "models/support/clock.h"
#include "models/support/result.h"

#include <QSqlDatabase>
#include <QSqlQuery>

#include <map>
#include <optional>

namespace batchscope {

/// A connection to SQLite that keeps its statements prepared. After a statement fails, it runs no more until
/// `takeFailure` is called, so a series of statements needs only one check. Use it only on the thread that
/// made it.
class Sqlite
{
public:
    enum class Access {
        Write,
        Read,
        /// Reads without free disk space or a writable folder. Safe only while nobody writes the file.
        ReadAlone,
    };

    /// An empty path is a database in memory.
    explicit Sqlite(const QString &path, Access access = Access::Write);
    ~Sqlite();
    Q_DISABLE_COPY_MOVE(Sqlite)

    using OnRow = std::function<void(const QSqlQuery &)>;
    /// Runs a statement, and returns the number of rows changed. The prepared statement is kept under the
    /// address of `sql`, so `sql` must be a literal or a static string.
    int run(const char *sql, std::initializer_list<QVariant> values = {}, const OnRow &onRow = {});
    /// Like `run`, but stops at the first row for which `onRow` returns false.
    int runWhile(const char *sql, std::initializer_list<QVariant> values,
                 const std::function<bool(const QSqlQuery &)> &onRow);
    /// Runs a statement without keeping it prepared. Use it for SQL that is put together at run time.
    void runOnce(const QByteArray &sql);
    /// `declaration` begins with the table's name.
    void createTable(const QByteArray &declaration, bool isTemporary);
    /// Runs a statement, and returns the first column of its last row, or 0 if it gives no row.
    qint64 number(const char *sql, std::initializer_list<QVariant> values = {});

    /// Returns the first failure since the last call, and clears it. A damaged file is Invalid, and a locked
    /// file Throttled. Anything else, such as a full disk, is Unavailable.
    Result<void> takeFailure();
    /// Runs `work` in a transaction. If a statement fails, it rolls back and returns the failure.
    Result<void> inTransaction(const std::function<void()> &work);

private:
    void note(const QSqlError &error);

    QString m_name;
    QSqlDatabase m_database;
    std::map<const char *, QSqlQuery> m_statements;
    std::optional<Error> m_failure;
};

/// Reads a column of seconds since 1970. Empty for NULL.
std::optional<Timestamp> timeIn(const QSqlQuery &row, int column);

/// The value to store for a time: seconds since 1970, or NULL if `time` is empty.
QVariant toColumn(std::optional<Timestamp> time);

} // namespace batchscope
