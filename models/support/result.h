#pragma once

#include "models/support/text.h"

#include <tl/expected.hpp>

#include <chrono>
#include <optional>

namespace batchscope {

enum class ErrorKind {
    Invalid, ///< Bad input, or input past a limit. Trying again changes nothing.
    NotFound,
    Forbidden,
    LoginRequired, ///< There is no credential that the server accepts.
    Unsupported,   ///< The server does not offer this verb.
    Expired,       ///< A resource version or continue token is too old.
    Throttled,
    Unavailable, ///< The other side answered, with a failure.
    Unreachable, ///< The other side did not answer.
};

struct Error {
    ErrorKind kind = ErrorKind::Invalid;
    QString message; ///< Whole sentences that name the cause. Never holds a secret.
    std::chrono::seconds retryAfter{0};

    /// Whether the failure may be temporary, so that data read before it may still be valid.
    bool mayPass() const
    {
        return kind == ErrorKind::Unreachable || kind == ErrorKind::Unavailable ||
               kind == ErrorKind::Throttled;
    }
    bool operator==(const Error &) const = default;
};

template <typename T>
using Result = tl::expected<T, Error>;

[[nodiscard]] inline tl::unexpected<Error> fail(Error error)
{
    return tl::make_unexpected(std::move(error));
}

[[nodiscard]] inline tl::unexpected<Error> fail(ErrorKind kind, QString message)
{
    return fail(Error{kind, std::move(message)});
}

[[nodiscard]] inline tl::unexpected<Error> fail(QString message)
{
    return fail(ErrorKind::Invalid, std::move(message));
}

inline std::optional<Error> problemOf(const Result<void> &outcome)
{
    return outcome ? std::nullopt : std::optional(outcome.error());
}

} // namespace batchscope
