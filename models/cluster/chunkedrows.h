#pragma once

#include "models/support/background.h"

#include <QHash>
#include <QList>

#include <ranges>

namespace batchscope {

/// An immutable list of rows in no particular order. Each version of the list shares with the next every
/// chunk in which no row was replaced, so a new version costs little however long the list is.
template <typename Row>
class ChunkedRows
{
public:
    using value_type = Row;
    using Pointer = std::shared_ptr<const Row>;
    using Chunks = QList<QList<Pointer>>;
    static constexpr qsizetype chunkLength = 64;

    class Iterator
    {
    public:
        using iterator_category = std::forward_iterator_tag;
        using value_type = Row;
        using difference_type = std::ptrdiff_t;
        using pointer = const Row *;
        using reference = const Row &;

        Iterator() = default;
        Iterator(const Chunks *chunks, size_t index) : m_chunks(chunks), m_index(index) {}

        const Row &operator*() const { return *pointerAt(*m_chunks, m_index); }
        const Row *operator->() const { return &**this; }
        Iterator &operator++()
        {
            ++m_index;
            return *this;
        }
        Iterator operator++(int) { return {m_chunks, m_index++}; }
        bool operator==(const Iterator &) const = default;

    private:
        const Chunks *m_chunks = nullptr;
        size_t m_index = 0;
    };

    ChunkedRows() = default;
    /// Every chunk but the last must be full. A long list is freed in the background, because its last user
    /// may be the GUI thread.
    explicit ChunkedRows(Chunks chunks)
        : m_size(chunks.isEmpty() ? 0
                                  : size_t((chunks.size() - 1) * chunkLength + chunks.constLast().size())),
          m_chunks(chunks.size() > 1 ? releasedInBackground(std::move(chunks))
                                     : std::make_shared<Chunks>(chunks))
    {
    }
    ChunkedRows(std::vector<Row> rows) : ChunkedRows(chunksOf(std::move(rows))) {}

    Iterator begin() const { return {m_chunks.get(), 0}; }
    Iterator end() const { return {m_chunks.get(), m_size}; }
    size_t size() const { return m_size; }
    bool empty() const { return m_size == 0; }
    const Row &operator[](size_t index) const { return *pointerAt(index); }
    const Row &front() const { return (*this)[0]; }
    /// Two versions have the same pointer for a row that was not replaced.
    const Pointer &pointerAt(size_t index) const { return pointerAt(*m_chunks, index); }

    static void append(Chunks &chunks, Pointer row)
    {
        if (chunks.isEmpty() || chunks.constLast().size() == chunkLength)
            chunks.emplaceBack().reserve(chunkLength);
        chunks.last().append(std::move(row));
    }

private:
    static const Pointer &pointerAt(const Chunks &chunks, size_t index)
    {
        return chunks.at(qsizetype(index) / chunkLength).at(qsizetype(index) % chunkLength);
    }

    static Chunks chunksOf(std::vector<Row> rows)
    {
        Chunks chunks;
        for (Row &row : rows)
            append(chunks, std::make_shared<const Row>(std::move(row)));
        return chunks;
    }

    size_t m_size = 0;
    std::shared_ptr<const Chunks> m_chunks;
};

/// Adds, replaces and removes rows, and gives each resulting version as a ChunkedRows.
template <typename Row>
class RowEditor
{
public:
    using Rows = ChunkedRows<Row>;

    /// Puts `row` in the place of `old`. Pass a null `old` to add a row, or a null `row` to remove one.
    void replace(const Row *old, typename Rows::Pointer row)
    {
        if (!old) {
            if (row) {
                m_places.insert(row.get(), m_places.size());
                Rows::append(m_chunks, std::move(row));
            }
            return;
        }
        const qsizetype place = m_places.take(old);
        if (!row) {
            // The last row fills the gap.
            row = m_chunks.last().takeLast();
            if (m_chunks.constLast().isEmpty())
                m_chunks.removeLast();
            if (row.get() == old)
                return;
        }
        m_places.insert(row.get(), place);
        m_chunks[place / Rows::chunkLength][place % Rows::chunkLength] = std::move(row);
    }

    Rows rows() const { return Rows(m_chunks); }

private:
    typename Rows::Chunks m_chunks;
    QHash<const Row *, qsizetype> m_places;
};

} // namespace batchscope
