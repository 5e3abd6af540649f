#include "models/api/failures.h"

#include "models/api/protobufreader.h"
#include "models/api/trust.h"

#include <QRegularExpression>

namespace batchscope {
namespace {

constexpr qsizetype longestQuote = 400;

ErrorKind kindOf(qint64 status)
{
    switch (status) {
    case 401:
        return ErrorKind::LoginRequired;
    case 403:
        return ErrorKind::Forbidden;
    case 404:
        return ErrorKind::NotFound;
    case 405:
        return ErrorKind::Unsupported;
    case 410:
        return ErrorKind::Expired;
    case 429:
        return ErrorKind::Throttled;
    default:
        return status >= 500 ? ErrorKind::Unavailable : ErrorKind::Invalid;
    }
}

Error describe(qint64 status, const QString &text)
{
    QString quote = plainLine(text, longestQuote);
    if (quote.endsWith(u'.'))
        quote.chop(1);
    const QString code = QString::number(status);
    return {kindOf(status), quote.isEmpty() ? tr("The server answered %1.").arg(code)
                                            : tr("The server answered %1: %2.").arg(code, quote)};
}

QString readableText(const QByteArray &body)
{
    if (ProtobufReader reader; viewOf(body).starts_with(ProtobufReader::magic))
        return reader.readBody(viewOf(body), statusSchema())["message"].string();
    JsonParser parser;
    const JsonValue status = parser.parse(viewOf(body)).value_or(JsonValue());
    // Kubernetes has the first field, and Prometheus the second.
    for (const std::string_view field : {"message", "error"}) {
        if (!status[field].text().empty())
            return status[field].string();
    }

    static const QRegularExpression markup(uR"(<(head|style|script)\b.*?</\1>|<[^<>]*>)"_s,
                                           QRegularExpression::CaseInsensitiveOption |
                                               QRegularExpression::DotMatchesEverythingOption);
    QString text = QString::fromUtf8(body).trimmed();
    return text.startsWith(u'<') ? text.replace(markup, u" "_s).simplified() : text;
}

std::chrono::seconds parseRetryAfter(const QByteArray &header)
{
    constexpr qint64 longest = 60;
    return std::chrono::seconds(std::clamp(header.toLongLong(), qint64(0), longest));
}

} // namespace

Error httpFailure(int status, const QByteArray &body, const QByteArray &retryAfter)
{
    Error error = describe(status, readableText(body));
    error.retryAfter = parseRetryAfter(retryAfter);
    return error;
}

Error statusFailure(const JsonValue &status)
{
    constexpr qint64 internalError = 500;
    Error error = describe(status["code"].integer().value_or(internalError), status["message"].string());
    // The server is behind the version that we hold, as after a restore: only a new list helps.
    if (error.message.contains(u"Too large resource version"))
        error.kind = ErrorKind::Expired;
    return error;
}

Error transportFailure(const QNetworkReply &reply, const QList<QSslError> &tlsErrors, const Cluster &cluster,
                       const QNetworkProxy &proxy)
{
    const QString server = cluster.server.toString();
    if (!tlsErrors.isEmpty())
        return trustFailure(tlsErrors, reply.sslConfiguration().peerCertificateChain(), cluster);
    const QString cause = reply.error() == QNetworkReply::ProxyAuthenticationRequiredError
                              ? tr("the proxy wants a password, or refused the one given")
                              : plainLine(reply.errorString(), longestQuote);
    if (proxy.type() == QNetworkProxy::NoProxy)
        return {ErrorKind::Unreachable, tr("Cannot reach %1: %2.").arg(server, cause)};
    return {ErrorKind::Unreachable, tr("Cannot reach %1 through the proxy %2:%3: %4.")
                                        .arg(server, proxy.hostName(), QString::number(proxy.port()), cause)};
}

Error redirectFailure(const QUrl &target, const Cluster &cluster)
{
    // Its query may hold a secret, as that of a sign-in page does.
    const QString where = plainLine(
        target.toString(QUrl::RemoveUserInfo | QUrl::RemoveQuery | QUrl::RemoveFragment | QUrl::FullyEncoded),
        200);
    return {ErrorKind::Invalid,
            tr("The answer is a redirect to %1, which is not followed with credentials.").arg(where) +
                (cluster.isApiServer ? QString() : tr(" If that is where it has moved, give that address."))};
}

} // namespace batchscope
