#pragma once

#include "models/history/sqlite.h"

#include <QHash>

namespace batchscope {

/// The table `texts` holds once what many runs and holds have in common, such as their labels. This gives out
/// its numbers, and lasts no longer than one transaction.
class TextNumbers
{
public:
    explicit TextNumbers(Sqlite &sql) : m_sql(sql) {}

    QVariant of(const QString &text);
    /// NULL for an empty text, so that it does not replace what is known.
    QVariant ofKnown(const QString &text) { return text.isEmpty() ? QVariant() : of(text); }
    QVariant ofBytes(const QByteArray &bytes);

private:
    qint64 numberOf(const QVariant &value);

    Sqlite &m_sql;
    QHash<QString, qint64> m_texts;
    QHash<QByteArray, qint64> m_bytes;
};

/// Reads such columns much faster than the views do, and so that equal texts share their memory.
class TextReader
{
public:
    explicit TextReader(Sqlite &sql) : m_sql(sql) {}

    /// Nothing for NULL. A file of an earlier format has the text itself in the column.
    std::optional<QString> find(const QSqlQuery &row, int column);
    QString operator()(const QSqlQuery &row, int column) { return find(row, column).value_or(QString()); }

private:
    Sqlite &m_sql;
    QHash<qint64, QString> m_byNumber;
    QSet<QString> m_shared;
};

void deleteUnusedTexts(Sqlite &sql);

} // namespace batchscope
