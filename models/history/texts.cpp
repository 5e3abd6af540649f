#include "models/history/texts.h"

namespace batchscope {

qint64 TextNumbers::numberOf(const QVariant &value)
{
    const qint64 known = m_sql.number("SELECT id FROM texts WHERE text = ?", {value});
    return known > 0 ? known : m_sql.number("INSERT INTO texts (text) VALUES (?) RETURNING id", {value});
}

QVariant TextNumbers::of(const QString &text)
{
    qint64 &number = m_texts[text];
    if (number == 0)
        number = numberOf(text.isNull() ? u""_s : text);
    return number;
}

QVariant TextNumbers::ofBytes(const QByteArray &bytes)
{
    qint64 &number = m_bytes[bytes];
    if (number == 0)
        number = numberOf(bytes);
    return number;
}

std::optional<QString> TextReader::find(const QSqlQuery &row, int column)
{
    const QVariant value = row.value(column);
    if (value.isNull())
        return std::nullopt;
    if (value.typeId() == QMetaType::QString)
        return *m_shared.insert(value.toString());

    auto known = m_byNumber.find(value.toLongLong());
    if (known == m_byNumber.end()) {
        known = m_byNumber.insert(value.toLongLong(), {});
        m_sql.run("SELECT text FROM texts WHERE id = ?", {value},
                  [&](const QSqlQuery &text) { *known = text.value(0).toString(); });
    }
    return *known;
}

void deleteUnusedTexts(Sqlite &sql)
{
    sql.run("DELETE FROM texts WHERE id NOT IN (SELECT value FROM ("
            "SELECT DISTINCT json_array(resource, namespace, queue, labels, scheduler, owner, requests) AS "
            "ids FROM run_rows UNION ALL"
            " SELECT DISTINCT json_array(namespace, labels, owner) FROM hold_rows UNION ALL"
            " SELECT DISTINCT json_array(node, gpu_model, flavor) FROM hold_rows), json_each(ids) WHERE "
            "value IS NOT NULL)");
}

} // namespace batchscope
