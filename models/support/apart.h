#pragma once

#include <QSharedData>

namespace batchscope {

/// Holds a value on the heap, so that it takes only the size of a pointer in its owner. Use it in records of
/// which there are very many. Copies share the value until they are edited, and an unset value allocates
/// nothing.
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
