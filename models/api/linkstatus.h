#pragma once

#include "models/support/clock.h"
#include "models/support/result.h"

namespace batchscope {

enum class LinkState { Connecting, Live, Lost, LoginRequired };

/// Whether a context's API server is there and accepts us.
struct LinkStatus {
    LinkState state = LinkState::Connecting;
    QString message; ///< Why it is not live; while connecting, what an exec plugin says.
    std::optional<Timestamp> lastContact;
    QString serverVersion;
    /// Of this computer's clock. What is read from the cluster bears the server's time.
    Duration serverAhead{0};

    bool isDown() const { return state == LinkState::Lost || state == LinkState::LoginRequired; }
};

inline LinkStatus linkFailedWith(const Error &error)
{
    return {error.kind == ErrorKind::LoginRequired ? LinkState::LoginRequired : LinkState::Lost,
            error.message};
}

} // namespace batchscope
