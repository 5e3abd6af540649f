#include "models/api/directclient.h"

namespace batchscope {

Result<QUrl> parseDirectUrl(const QString &text)
{
    QUrl url(text.trimmed().section(u'?', 0, 0), QUrl::StrictMode);
    // People write braces and quotes in parameters as they are.
    if (url.isValid() && text.contains(u'?'))
        url.setQuery(text.trimmed().section(u'?', 1).section(u'#', 0, 0));
    if (!url.isValid() || url.host().isEmpty() || (url.scheme() != u"http" && url.scheme() != u"https"))
        return fail(tr("An address must be an http:// or https:// URL."));
    if (!url.userInfo().isEmpty())
        return fail(tr("The URL of %1 must not hold a user name or password.").arg(url.host()));
    return url;
}

Context directContext(const QUrl &url)
{
    return {.name = url.host(),
            .userName = url.host(),
            .cluster = {.server = url.adjusted(QUrl::RemoveUserInfo | QUrl::RemovePath | QUrl::RemoveQuery |
                                               QUrl::RemoveFragment),
                        .isApiServer = false}};
}

ApiRequest metricsRequest(const QString &path)
{
    return {.path = path,
            .kind = RequestKind::Aggregated,
            .accept = "text/plain;version=0.0.4,application/openmetrics-text;q=0.5,*/*;q=0.1",
            .answerWithin = 10s,
            .longestSilence = 10s};
}

ApiRequest metricsRequest(const QUrl &url)
{
    ApiRequest request = metricsRequest(url.path(QUrl::FullyEncoded));
    request.query = parametersOf(url);
    request.redirects = {u"/"_s, true};
    return request;
}

} // namespace batchscope
