#pragma once

#include "models/support/clock.h"
#include "models/support/result.h"

#include <QByteArray>
#include <QList>
#include <QMap>
#include <QUrl>

#include <functional>

namespace batchscope {

enum class RequestKind {
    Ordinary, ///< Waits its turn among a few at a time.
    Watch,    ///< Stays open, on a connection apart.
    Probe,    ///< Goes at once, with whatever credential we have.
    /// Goes on to an extension server or a pod, whose 401 says nothing about our credential.
    Aggregated,
    /// Goes on to a kubelet, and may stay open. It is on a connection apart, and its 401 says nothing either.
    Log,
};

/// Which redirects a request follows.
struct Redirects {
    /// Those to the same origin whose path begins with this, which keep the credential. Nothing for none.
    std::optional<QString> below;
    /// Those to anywhere else too, where no credential and none of the request's own headers go.
    bool mayLeave = false;
};

struct ApiRequest {
    QString path; ///< Percent-encoded, from the server's root.
    QList<std::pair<QString, QString>> query;
    RequestKind kind = RequestKind::Ordinary;
    QByteArray accept = "application/json";
    QByteArray ifNoneMatch;
    Duration answerWithin = 30s;
    Duration longestSilence = 30s; ///< Once the answer has begun.
    QByteArray body; ///< JSON, which makes it a POST. Of the product's requests, only a TokenRequest has one.
    QMap<QString, QString> headers; ///< Besides our own.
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
    /// Before any data, with the Content-Type.
    std::function<void(const QByteArray &)> onOpened;
};

/// A URL's parameters as a Go server reads them, in their order.
QList<std::pair<QString, QString>> parametersOf(const QUrl &url);

/// One segment of a path.
QString encodeSegment(const QString &name);

} // namespace batchscope
