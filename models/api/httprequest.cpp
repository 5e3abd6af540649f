#include "models/api/httprequest.h"

#include "models/api/trust.h"
#include "models/credentials/credential.h"

#include <QVersionNumber>

namespace batchscope {
namespace {

using Headers = QMap<QByteArray, QStringList>;

Headers impersonationHeaders(const Impersonation &as)
{
    Headers headers;
    if (!as.user.isEmpty())
        headers.insert("Impersonate-User", {as.user});
    if (!as.uid.isEmpty())
        headers.insert("Impersonate-Uid", {as.uid});
    if (!as.groups.isEmpty())
        headers.insert("Impersonate-Group", as.groups);
    for (const auto &[key, values] : as.extra.asKeyValueRange()) {
        if (!values.isEmpty())
            headers.insert("Impersonate-Extra-" + QUrl::toPercentEncoding(key), values);
    }
    return headers;
}

} // namespace

Result<void> checkImpersonation(const Impersonation &impersonation)
{
    for (const QStringList &values : impersonationHeaders(impersonation)) {
        const QString text = values.join(u' ');
        if (std::ranges::any_of(text, [](QChar character) { return character < u' '; }))
            return fail(tr("An impersonated name has a line break or another control character in it."));
        // From 6.7 Qt refuses the line break that toHttpRequest relies on, and would drop the header.
        if (values.size() > 1 &&
            QVersionNumber::fromString(QLatin1StringView(qVersion())) >= QVersionNumber(6, 7))
            return fail(tr("Impersonating several groups or extra values needs a build with Qt 6.4 to 6.6."));
    }
    return {};
}

QNetworkRequest toHttpRequest(const ApiRequest &request, const Context &context, const Credential &credential)
{
    QStringList query;
    for (const auto &[key, value] : request.query)
        query.append(encodeSegment(key) + u'=' + encodeSegment(value));
    QUrl url = context.cluster.server;
    url.setPath(url.path(QUrl::FullyEncoded) + request.path, QUrl::StrictMode);
    if (!query.isEmpty())
        url.setQuery(query.join(u'&'), QUrl::StrictMode);

    QNetworkRequest http(url);
    // After a GOAWAY, which the API server sends with every 401, Qt's HTTP/2 hangs each new request.
    http.setAttribute(QNetworkRequest::Http2AllowedAttribute, false);
    // Qt would take the credential along to wherever a redirect points.
    http.setAttribute(QNetworkRequest::RedirectPolicyAttribute, QNetworkRequest::ManualRedirectPolicy);
    if (const QString name = nameToVerify(context.cluster); name != url.host())
        http.setPeerVerifyName(name);

    for (const auto &[name, value] : request.headers.asKeyValueRange())
        http.setRawHeader(name.toLatin1(), value.toUtf8());
    http.setRawHeader("User-Agent", "batchscope/" + productVersion().toLatin1());
    http.setRawHeader("Accept", request.accept);
    if (!request.body.isEmpty())
        http.setRawHeader("Content-Type", "application/json");
    if (!request.ifNoneMatch.isEmpty())
        http.setRawHeader("If-None-Match", request.ifNoneMatch);
    if (const QByteArray authorization = authorizationOf(credential); !authorization.isEmpty())
        http.setRawHeader("Authorization", authorization);

    // The server wants a line for each value, and Qt keeps one line for each name.
    const Headers headers = impersonationHeaders(context.impersonation);
    for (const auto &[name, values] : headers.asKeyValueRange())
        http.setRawHeader(name, values.join(u"\r\n"_s + QString::fromLatin1(name) + u": "_s).toUtf8());
    return http;
}

} // namespace batchscope
