#pragma once

#include "models/cluster/source.h"
#include "models/support/background.h"

#include <vector>

namespace batchscope {

/// Rows that never change, and that every copy shares.
template <typename Row>
class SharedRows
{
public:
    using value_type = Row;

    SharedRows() = default;
    SharedRows(std::vector<Row> rows) : m_rows(share(std::move(rows))) {}

    /// Shares a list that belongs to `owner`, and keeps that alive. A null owner gives no rows.
    template <typename Owner>
    SharedRows(const std::shared_ptr<const Owner> &owner, std::vector<Row> Owner::*rows)
        : m_rows(owner, owner ? &(*owner.*rows) : nullptr)
    {
    }

    const std::vector<Row> &all() const
    {
        static const std::vector<Row> none;
        return m_rows ? *m_rows : none;
    }

    auto begin() const { return all().begin(); }
    auto end() const { return all().end(); }
    size_t size() const { return all().size(); }
    bool empty() const { return all().empty(); }
    const Row &operator[](size_t index) const { return all()[index]; }
    const Row &at(size_t index) const { return all().at(index); }
    const Row &front() const { return all().front(); }
    const Row &back() const { return all().back(); }
    bool operator==(const SharedRows &other) const { return all() == other.all(); }

private:
    static std::shared_ptr<const std::vector<Row>> share(std::vector<Row> rows)
    {
        // Free a long list in the background, because its last user may be the GUI thread.
        constexpr size_t manyRows = 1000;
        if (rows.size() >= manyRows)
            return releasedInBackground(std::move(rows));
        return std::make_shared<const std::vector<Row>>(std::move(rows));
    }

    std::shared_ptr<const std::vector<Row>> m_rows;
};

/// A list, and how much of it is known. A copy is cheap.
template <typename Row, typename Rows = SharedRows<Row>>
struct Listing {
    Coverage coverage = Coverage::None;
    Rows rows;

    bool operator==(const Listing &) const = default;
};

} // namespace batchscope
