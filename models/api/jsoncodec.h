#pragma once

#include "models/support/json.h"

#include <functional>
#include <string>

/// Cuts lists and watches into objects as the bytes arrive, so that memory is bounded by one object.
/// A JsonValue handed out here is valid only during that call.
namespace batchscope {

struct ListMetadata {
    QString resourceVersion;
    QString continueToken;
};

class ListDecoder
{
public:
    /// An item that is not valid JSON arrives as a value that does not exist.
    using OnItem = std::function<void(const JsonValue &)>;

    explicit ListDecoder(OnItem onItem) : m_onItem(std::move(onItem)) {}

    Result<void> feed(std::string_view bytes);
    Result<ListMetadata> finish();

private:
    size_t skipString(std::string_view bytes, size_t position);
    bool isAtItemsKey() const;
    Result<void> keep(std::string_view bytes);
    void emitItem();

    OnItem m_onItem;
    JsonParser m_parser;
    std::string m_envelope; ///< The list without its items.
    std::string m_item;
    int m_depth = 0;
    bool m_inItems = false;
    bool m_inString = false;
    bool m_escaped = false;
};

enum class EventType { Changed, Deleted, Bookmark };

class WatchDecoder
{
public:
    using OnEvent = std::function<void(EventType, const JsonValue &object)>;

    explicit WatchDecoder(OnEvent onEvent) : m_onEvent(std::move(onEvent)) {}

    /// Fails on an ERROR event, and on a line that cannot be read, after which a change may be missing.
    Result<void> feed(std::string_view bytes);

private:
    Result<void> decodeLine();

    OnEvent m_onEvent;
    JsonParser m_parser;
    std::string m_line;
};

} // namespace batchscope
