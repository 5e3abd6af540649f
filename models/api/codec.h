#pragma once

#include "models/support/json.h"

namespace batchscope {

/// Cuts lists and watches into objects as the bytes arrive, so that memory is bounded by one object.
/// A JsonValue handed out here is valid only during that call.

struct ListMetadata {
    QString resourceVersion;
    QString continueToken;
    std::optional<qint64> remainingItems;

    static ListMetadata of(const JsonValue &metadata);
};

class ListDecoder
{
public:
    /// An item that cannot be read arrives as a value that does not exist.
    using OnItem = std::function<void(const JsonValue &)>;

    virtual ~ListDecoder() = default;
    virtual Result<void> feed(std::string_view bytes) = 0;
    virtual Result<ListMetadata> finish() = 0;
};

enum class EventType { Changed, Deleted, Bookmark };

class WatchDecoder
{
public:
    using OnEvent = std::function<void(EventType, const JsonValue &object)>;

    virtual ~WatchDecoder() = default;
    /// Fails on an ERROR event, and on one that cannot be read, after which a change may be missing.
    virtual Result<void> feed(std::string_view bytes) = 0;
};

/// Passes an event on by the name of its type.
Result<void> dispatchEvent(std::string_view type, const JsonValue &object,
                           const WatchDecoder::OnEvent &onEvent);
Error objectTooLarge();

} // namespace batchscope
