#pragma once

#include "models/support/clock.h"
#include "models/support/json.h"
#include "models/support/result.h"

#include <QByteArray>
#include <QList>
#include <QMap>
#include <QUrl>

#include <functional>

namespace batchscope {

enum class RequestKind {
    Ordinary, ///< Waits its turn among a few at a time.
    Watch,    ///< Stays open, on a connection that short requests do not use.
    Probe,    ///< Goes at once, with whatever credential we have.
    /// Goes on to an extension server or a pod, whose 401 says nothing about our credential.
    Aggregated,
    /// Goes on to a kubelet, whose 401 says nothing about our credential. It may stay open, and has a
    /// separate connection as a watch does.
    Log,
};

/// Which redirects a request follows.
struct Redirects {
    /// Redirects to the same origin are followed, with the credential, if their path begins with this. Empty
    /// to follow none with the credential.
    std::optional<QString> below;
    /// Whether redirects to any other place are followed too. They get no credential and none of the
    /// request's `headers`.
    bool mayLeave = false;
};

struct ApiRequest {
    QString path; ///< Percent-encoded, from the server's root.
    QList<std::pair<QString, QString>> query;
    RequestKind kind = RequestKind::Ordinary;
    QByteArray accept = "application/json";
    QByteArray ifNoneMatch;
    Duration answerWithin = 30s;
    Duration longestSilence = 30s; ///< The longest pause allowed once the answer has begun.
    QByteArray body; ///< A JSON body, which makes the request a POST. Only a TokenRequest has a body.
    QMap<QString, QString> headers; ///< Extra headers, sent beside those that the client sets.
    Redirects redirects;
};

struct ApiResponse {
    bool notModified = false;
    QByteArray body; ///< Empty if it went to `onData`.
    QByteArray etag;
    std::optional<Timestamp> serverTime;
};

/// Only `onDone` may destroy the call.
struct ApiHandlers {
    std::function<void(const Result<ApiResponse> &)> onDone;
    /// Takes a successful answer's body as it arrives. An error ends the call with that error.
    std::function<Result<void>(std::string_view)> onData;
    /// Called with the Content-Type of a successful answer, before any data.
    std::function<void(const QByteArray &)> onOpened;
};

/// A URL's parameters as a Go server reads them, in their order.
QList<std::pair<QString, QString>> parametersOf(const QUrl &url);

/// Percent-encodes the name for use as one segment of a path.
QString encodeSegment(const QString &name);

/// Parses the body of a successful answer as JSON. The value is valid until the parser is used again.
Result<JsonValue> parseAnswer(JsonParser &parser, const Result<ApiResponse> &response);

} // namespace batchscope
