#pragma once

#include <algorithm>
#include <functional>
#include <ranges>
#include <span>

/// Helpers that prefetch memory. Without them, a walk over 50,000 records spends nearly all of its time
/// waiting for cache misses.
namespace batchscope {

template <typename T>
void prefetch(const T *object)
{
    if (!object)
        return;
    constexpr size_t cacheLine = 64;
    const auto bytes = std::as_bytes(std::span(object, 1));
    for (size_t offset = 0; offset < bytes.size(); offset += cacheLine)
        __builtin_prefetch(&bytes[offset]);
}

/// Prefetches the characters of a short QString or QByteArray.
template <typename Text>
void prefetchText(const Text &text)
{
    __builtin_prefetch(text.constData());
    __builtin_prefetch(text.constData() + text.size());
}

/// Returns a view of the items in order. Reading an item prefetches what `pointerOf` returns for a later
/// item.
template <typename Items, typename PointerOf>
auto fetchingAhead(Items &items, PointerOf pointerOf)
{
    using Index = decltype(items.size());
    constexpr Index ahead = 8;
    return std::views::iota(Index(0), items.size()) |
           std::views::transform([&items, pointerOf](Index i) -> auto & {
               prefetch(
                   std::to_address(std::invoke(pointerOf, items[std::min(i + ahead, items.size() - 1)])));
               return items[i];
           });
}

} // namespace batchscope
