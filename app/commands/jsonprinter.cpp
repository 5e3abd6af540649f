#include "app/commands/jsonprinter.h"

#include "app/commands/console.h"

#include <QtConcurrentMap>

#include <numeric>

namespace batchscope {
namespace {

QByteArray newLineAt(int depth)
{
    constexpr qsizetype qtsIndent = 4;
    return '\n' + QByteArray(qtsIndent * depth, ' ');
}

} // namespace

QByteArray JsonPrinter::textOf(const QJsonObject &object) const
{
    // A line break inside a string is escaped, so each one that is left belongs to the layout.
    const QByteArray text = toJsonText(QJsonDocument(object)).trimmed();
    const QByteArray newLine = newLineAt(m_depth);
    // Indent in one pass, because QByteArray::replace would make the text grow once for each line.
    QByteArray indented;
    indented.reserve(text.size() + text.count('\n') * newLine.size());
    QByteArrayView rest = text;
    for (qsizetype end = rest.indexOf('\n'); end >= 0; end = rest.indexOf('\n')) {
        indented.append(rest.first(end)).append(newLine);
        rest = rest.sliced(end + 1);
    }
    return indented.append(rest);
}

QByteArray JsonPrinter::beforeItem()
{
    if (m_depth == 0)
        return {};
    return (std::exchange(m_listHasItem, true) ? "," : "") + newLineAt(m_depth);
}

void JsonPrinter::write(const QByteArray &text)
{
    if (m_status == ExitStatus::Done)
        m_status = printResult(text);
}

void JsonPrinter::open(const QJsonObject &object)
{
    write(beforeItem() + textOf(object).chopped(1).trimmed());
    ++m_depth;
}

void JsonPrinter::close()
{
    --m_depth;
    m_listHasItem = true;
    write(newLineAt(m_depth) + (m_depth == 0 ? "}\n" : "}"));
}

void JsonPrinter::openList(const QByteArray &name)
{
    write(',' + newLineAt(m_depth) + '"' + name + "\": [");
    ++m_depth;
    m_listHasItem = false;
}

void JsonPrinter::closeList()
{
    --m_depth;
    write(newLineAt(m_depth) + ']');
}

void JsonPrinter::printEach(size_t count, const std::function<QJsonObject(size_t)> &itemAt)
{
    constexpr size_t itemsAtOnce = 500;
    const auto textAt = [&](size_t index) { return textOf(itemAt(index)); };
    for (size_t first = 0; first < count && m_status == ExitStatus::Done; first += itemsAtOnce) {
        std::vector<size_t> indexes(std::min(itemsAtOnce, count - first));
        std::iota(indexes.begin(), indexes.end(), first);
        QByteArray batch;
        for (const QByteArray &text : QtConcurrent::blockingMapped<QByteArrayList>(indexes, textAt))
            batch.append(beforeItem()).append(text);
        write(batch);
    }
}

} // namespace batchscope
