#include "models/readers/sourcereader.h"

namespace batchscope {

Source describeSource(const SourceDescription &description, const ReadStatus &status)
{
    Source source{.name = description.name,
                  .purpose = description.purpose,
                  .state = status.hasData ? SourceState::Ok : SourceState::Loading,
                  .readAt = status.readAt,
                  .coverage = status.hasData ? Coverage::All : Coverage::None,
                  .loadedShare = status.loadedShare};
    if (!status.error) {
        if (status.pollsInsteadOfWatching) {
            source.detail = tr("It may be listed but not watched, so it is polled.");
            source.fix = tr("For live updates, allow: %1.").arg(description.permission);
        }
        return source;
    }

    source.detail = status.error->message;
    switch (status.error->kind) {
    case ErrorKind::NotFound:
        source.state = SourceState::Absent;
        source.fix = description.whenAbsent;
        break;
    case ErrorKind::Forbidden:
        source.state = SourceState::Forbidden;
        source.notSetUp = description.optional;
        source.missingPermission = description.permission;
        source.fix = tr("Ask for a role that allows: %1.").arg(description.permission);
        break;
    case ErrorKind::LoginRequired:
        source.state = SourceState::LoginRequired;
        source.fix = tr("Sign in again, or renew the context's credentials.");
        break;
    case ErrorKind::Unreachable:
        source.state = SourceState::Unavailable;
        source.fix = tr("Check the network, the VPN and the server. Batchscope keeps trying.");
        break;
    default:
        source.state = SourceState::Unavailable;
        source.fix = description.whenDown.isEmpty()
                         ? tr("Check the API server, and any webhook for this kind. Batchscope keeps trying.")
                         : description.whenDown;
    }
    if (status.hasData)
        source.state = SourceState::Stale;
    return source;
}

} // namespace batchscope
