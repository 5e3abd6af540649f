#pragma once

#include "models/support/clock.h"
#include "models/support/result.h"

namespace batchscope {

enum class LinkState { Connecting, Live, Lost, LoginRequired };

/// Whether a context's API server is there and accepts us.
struct LinkStatus {
    LinkState state = LinkState::Connecting;
    QString message; ///< Why the link is not live. While connecting, it is what an exec plugin has printed.
    std::optional<Timestamp> lastContact;
    QString serverVersion;
    /// How far the server's clock is ahead of this computer's. Times read from the cluster are by the
    /// server's clock.
    Duration serverAhead{0};

    bool isDown() const { return state == LinkState::Lost || state == LinkState::LoginRequired; }
};

inline LinkStatus linkFailedWith(const Error &error)
{
    return {error.kind == ErrorKind::LoginRequired ? LinkState::LoginRequired : LinkState::Lost,
            error.message};
}

} // namespace batchscope
