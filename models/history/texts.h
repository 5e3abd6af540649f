#pragma once

#include "models/history/sqlite.h"

#include <QHash>

namespace batchscope {

/// Gives out the numbers of texts in the table `texts`, and adds the texts that are new. That table holds one
/// copy of what many runs and holds have in common, such as their labels. An instance must not outlive its
/// transaction.
class TextNumbers
{
public:
    explicit TextNumbers(Sqlite &sql) : m_sql(sql) {}

    QVariant of(const QString &text);
    /// Like `of`, but gives NULL for an empty text, so that an upsert keeps the stored value.
    QVariant ofKnown(const QString &text) { return text.isEmpty() ? QVariant() : of(text); }
    QVariant ofBytes(const QByteArray &bytes);

private:
    qint64 numberOf(const QVariant &value);

    Sqlite &m_sql;
    QHash<QString, qint64> m_texts;
    QHash<QByteArray, qint64> m_bytes;
};

/// Reads columns that hold the numbers of texts. It is much faster than the views `runs` and `holds`, and
/// equal texts share their memory.
class TextReader
{
public:
    explicit TextReader(Sqlite &sql) : m_sql(sql) {}

    /// Empty for NULL. A file of an earlier format has the text itself in the column.
    std::optional<QString> find(const QSqlQuery &row, int column);
    QString operator()(const QSqlQuery &row, int column) { return find(row, column).value_or(QString()); }

private:
    Sqlite &m_sql;
    QHash<qint64, QString> m_byNumber;
    QSet<QString> m_shared;
};

void deleteUnusedTexts(Sqlite &sql);

} // namespace batchscope
