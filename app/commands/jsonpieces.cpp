#include "app/commands/jsonpieces.h"

#include "app/commands/console.h"

namespace batchscope {
namespace {

QByteArray newLineAt(int depth)
{
    constexpr qsizetype qtsIndent = 4;
    return '\n' + QByteArray(qtsIndent * depth, ' ');
}

/// A line break inside a string is escaped, so each one that is left belongs to the layout.
QByteArray indented(const QByteArray &text, int depth)
{
    // QByteArray::replace would make the text grow once for each line.
    return text.trimmed().split('\n').join(newLineAt(depth));
}

} // namespace

JsonPieces::JsonPieces(const QJsonObject &object, int depth)
    : m_pieces{indented(toJsonText(QJsonDocument(object)), depth)}
{
}

JsonPieces::JsonPieces(const QJsonObject &object, int depth, const QByteArray &listName,
                       const QList<JsonPieces> &items)
    : JsonPieces(object, depth)
{
    const QByteArray closing = newLineAt(depth) + '}';
    m_pieces.first().chop(closing.size());
    m_pieces.append(',' + newLineAt(depth + 1) + '"' + listName + "\": [");
    const QByteArray beforeFirst = newLineAt(depth + 2);
    const QByteArray between = ',' + beforeFirst;
    for (const JsonPieces &item : items)
        m_pieces << (&item == &items.first() ? beforeFirst : between) << item.m_pieces;
    m_pieces.append(newLineAt(depth + 1) + ']' + closing);
}

QByteArrayList JsonPieces::asDocument() const
{
    return m_pieces + QByteArrayList{"\n"};
}

} // namespace batchscope
