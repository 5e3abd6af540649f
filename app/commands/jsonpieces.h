#pragma once

#include <QByteArrayList>
#include <QJsonObject>

namespace batchscope {

/// Indented JSON text that is made in parts, so that the items of a long list can be written on every core
/// and need never be in one document. `depth` counts the objects and lists around a part.
class JsonPieces
{
public:
    JsonPieces() = default;
    JsonPieces(const QJsonObject &object, int depth);
    /// The object, which must not be empty, with a list as its last member. Its items are two levels deeper.
    JsonPieces(const QJsonObject &object, int depth, const QByteArray &listName,
               const QList<JsonPieces> &items);

    QByteArrayList asDocument() const;

private:
    QByteArrayList m_pieces;
};

} // namespace batchscope
