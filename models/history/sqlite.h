#pragma once

#include "models/support/clock.h"
#include "models/support/result.h"

#include <QSqlDatabase>
#include <QSqlQuery>

#include <map>
#include <optional>

namespace batchscope {

/// A connection that keeps its statements prepared, and its first failure. After one, it runs nothing until
/// `takeFailure`, so that a run of statements is checked once. Stays on the thread that made it.
class Sqlite
{
public:
    enum class Access {
        Write,
        Read,
        /// Needs neither free space nor a writable folder, but must not meet a writer.
        ReadAlone,
    };

    /// An empty path is a database in memory.
    explicit Sqlite(const QString &path, Access access = Access::Write);
    ~Sqlite();
    Q_DISABLE_COPY_MOVE(Sqlite)

    using OnRow = std::function<void(const QSqlQuery &)>;
    /// Returns the number of rows changed.
    int run(const char *sql, std::initializer_list<QVariant> values = {}, const OnRow &onRow = {});
    /// Stops at the row for which `onRow` returns false.
    int runWhile(const char *sql, std::initializer_list<QVariant> values,
                 const std::function<bool(const QSqlQuery &)> &onRow);
    /// For a statement that is put together as the program runs, and so is not kept.
    void runOnce(const QByteArray &sql);
    /// `declaration` begins with the table's name.
    void createTable(const QByteArray &declaration, bool isTemporary);
    /// The first column of the last row, or 0.
    qint64 number(const char *sql, std::initializer_list<QVariant> values = {});

    /// A damaged file is Invalid, and a locked one Throttled. Anything else, such as a full disk, is
    /// Unavailable.
    Result<void> takeFailure();
    /// Commits, or rolls back and returns the failure.
    Result<void> inTransaction(const std::function<void()> &work);

private:
    void note(const QSqlError &error);

    QString m_name;
    QSqlDatabase m_database;
    std::map<const char *, QSqlQuery> m_statements;
    std::optional<Error> m_failure;
};

/// Empty for NULL.
std::optional<Timestamp> timeIn(const QSqlQuery &row, int column);

/// In seconds. NULL for an empty one.
QVariant toColumn(std::optional<Timestamp> time);

} // namespace batchscope
