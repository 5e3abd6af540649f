#include "models/api/codec.h"

#include "models/api/failures.h"
#include "models/support/format.h"
#include "models/support/limits.h"

namespace batchscope {

ListMetadata ListMetadata::of(const JsonValue &metadata)
{
    return {metadata["resourceVersion"].string(), metadata["continue"].string(),
            metadata["remainingItemCount"].integer()};
}

Result<void> dispatchEvent(std::string_view type, const JsonValue &object,
                           const WatchDecoder::OnEvent &onEvent)
{
    if (type == "ADDED" || type == "MODIFIED")
        onEvent(EventType::Changed, object);
    else if (type == "DELETED")
        onEvent(EventType::Deleted, object);
    else if (type == "BOOKMARK")
        onEvent(EventType::Bookmark, object);
    else if (type == "ERROR")
        return fail(statusFailure(object));
    else
        return fail(tr("The server sent a watch event that cannot be read."));
    return {};
}

Error objectTooLarge()
{
    return {
        ErrorKind::Invalid,
        tr("The server sent an object larger than the limit of %1.").arg(formatBytes(limits::objectBytes))};
}

} // namespace batchscope
