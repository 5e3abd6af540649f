#pragma once

#include "models/support/json.h"

namespace batchscope {

/// Decoders that cut lists and watches into objects as the bytes arrive, so that only one object is buffered
/// at a time. A JsonValue that is passed to a callback is valid only during that call.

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
    /// Fails on an ERROR event. Also fails on an event that cannot be read, since a change may have been
    /// missed.
    virtual Result<void> feed(std::string_view bytes) = 0;
};

/// Calls `onEvent` with the EventType that `type` names. Fails for "ERROR" and for an unknown type.
Result<void> dispatchEvent(std::string_view type, const JsonValue &object,
                           const WatchDecoder::OnEvent &onEvent);
Error objectTooLarge();

} // namespace batchscope
