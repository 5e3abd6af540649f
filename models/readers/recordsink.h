#pragma once

#include "models/api/watcher.h"
#include "models/cluster/decoders.h"

namespace batchscope {

/// Decodes what one watcher reads into a RecordTable, which must outlive it.
template <typename Table>
class RecordSink : public ObjectSink
{
public:
    using Record = Table::RecordType;
    using Decode = std::function<Record(const JsonValue &)>;

    RecordSink(Table &table, QString inNamespace, Decode decode)
        : m_table(table), m_namespace(std::move(inNamespace)), m_decode(std::move(decode))
    {
    }

    void beginList() override
    {
        m_listed = {};
        m_leftOutOfList = 0;
    }

    void addListed(const JsonValue &object) override
    {
        if (auto record = decode(object))
            m_listed.push_back(std::move(record));
        else
            ++m_leftOutOfList;
    }

    void commitList() override
    {
        m_table.replace(m_namespace, std::exchange(m_listed, {}));
        m_leftOut = m_leftOutOfList;
    }

    void change(const JsonValue &object) override
    {
        if (const auto record = decode(object))
            m_table.put(record);
        else
            ++m_leftOut;
    }

    void remove(const JsonValue &object) override { m_table.remove(uidOf(object), decode(object)); }
    void discard() override { m_table.discard(m_namespace); }

    ShapeProblems problems() const override
    {
        ShapeProblems problems{.leftOut = m_leftOut};
        for (const auto &record : m_table.misshapen()) {
            if (!m_namespace.isEmpty() && record->namespaceName != m_namespace)
                continue;
            const QString where = record->namespaceName.isEmpty() ? QString() : record->namespaceName + u'/';
            if (problems.kept++ == 0)
                problems.example = tr("in %1, %2").arg(plainLine(where + record->name), record->problem);
        }
        return problems;
    }

private:
    std::shared_ptr<const Record> decode(const JsonValue &object) const
    {
        auto record = std::make_shared<const Record>(m_decode(object));
        return record->uid.isEmpty() ? nullptr : record;
    }

    Table &m_table;
    QString m_namespace;
    Decode m_decode;
    std::vector<std::shared_ptr<const Record>> m_listed;
    qsizetype m_leftOutOfList = 0;
    qsizetype m_leftOut = 0;
};

} // namespace batchscope
