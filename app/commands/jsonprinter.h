#pragma once

#include "app/commands/command.h"

#include <QJsonObject>

#include <functional>

namespace batchscope {

/// Prints one indented JSON object in parts, so that a long list is never in memory as a whole.
class JsonPrinter
{
public:
    /// Prints the object without its closing brace, so that lists can be added until `close`. The object must
    /// have at least one member.
    void open(const QJsonObject &object);
    void close();

    /// Whatever is printed until `closeList` is an item of this list.
    void openList(const QByteArray &name);
    void closeList();

    /// Makes the items on every core, and prints them in order.
    void printEach(size_t count, const std::function<QJsonObject(size_t)> &itemAt);

    /// Nothing more is printed after a write has failed.
    ExitStatus status() const { return m_status; }

private:
    QByteArray textOf(const QJsonObject &object) const;
    QByteArray beforeItem();
    void write(const QByteArray &text);

    int m_depth = 0; ///< Counts the objects and lists that are open.
    bool m_listHasItem = false;
    ExitStatus m_status = ExitStatus::Done;
};

} // namespace batchscope
