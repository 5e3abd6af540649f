#pragma once

#include <QSharedData>

namespace batchscope {

/// A value that takes only a pointer's room in its owner, for records of which there are very many. Copies
/// share it, and one that was never set takes no memory.
template <typename Value>
class Apart
{
public:
    Apart() = default;
    Apart(Value value) { edit() = std::move(value); }

    const Value &operator*() const
    {
        static const Value unset{};
        return m_box ? m_box->value : unset;
    }
    const Value *operator->() const { return &**this; }

    Value &edit()
    {
        if (!m_box)
            m_box.reset(new Box);
        return m_box->value;
    }

private:
    struct Box : QSharedData {
        Value value{};
    };

    QSharedDataPointer<Box> m_box;
};

} // namespace batchscope
