#include "models/metrics/pagefetcher.h"

#include "models/api/directclient.h"
#include "models/api/resource.h"
#include "models/api/tunnel.h"

namespace batchscope {

using Route = ScrapeTarget::Route;

ApiRequest proxiedRequest(const ScrapeTarget &target)
{
    const QString pod = u"%1%2:%3"_s.arg(target.https ? u"https:"_s : QString(), encodeSegment(target.pod),
                                         QString::number(target.port));
    const QString root =
        Resource{{}, u"pods"_s, u"v1"_s}.path(target.namespaceName) + u'/' + pod + u"/proxy"_s;
    ApiRequest request = metricsRequest(QString(root + target.path));
    // A pod must not steer our credential to the rest of the API.
    request.redirects.below = root + u'/';
    return request;
}

PageFetcher::PageFetcher(ApiClient &client, Clock clock, ScrapeTarget target, QString serviceAccount)
    : m_client(client),
      m_clock(std::move(clock)),
      m_target(std::move(target)),
      m_serviceAccount(std::move(serviceAccount))
{
    if (m_target.route == Route::Direct)
        m_directClient = std::make_unique<ApiClient>(directContext(m_target.url), PluginRun(), m_clock);
}

PageFetcher::~PageFetcher() = default;

void PageFetcher::cancel()
{
    m_call.reset();
    m_tunnel.reset();
}

void PageFetcher::fetch(Done done)
{
    cancel();
    m_done = std::move(done);
    const ApiHandlers handlers{[this](const Result<ApiResponse> &response) {
        finish(response.map([](const ApiResponse &answer) { return answer.body; }));
    }};
    if (m_target.route == Route::Direct) {
        m_call = m_directClient->send(metricsRequest(m_target.url), handlers);
    } else if (m_target.route == Route::Proxy) {
        m_call = m_client.send(proxiedRequest(m_target), handlers);
    } else if (m_token.isEmpty() || m_clock() >= m_renewTokenAt) {
        requestToken();
    } else {
        tunnel();
    }
}

void PageFetcher::requestToken()
{
    const bool namesNamespace = m_serviceAccount.contains(u'/');
    const QString accounts = Resource{{}, u"serviceaccounts"_s, u"v1"_s}.path(
        namesNamespace ? m_serviceAccount.section(u'/', 0, 0) : m_target.namespaceName);
    // Ten minutes is the shortest life that the API server grants.
    const ApiRequest request{
        .path = accounts + u'/' + encodeSegment(m_serviceAccount.section(u'/', -1)) + u"/token"_s,
        .body =
            R"({"apiVersion":"authentication.k8s.io/v1","kind":"TokenRequest","spec":{"expirationSeconds":600}})"};
    m_call = m_client.send(
        request, {[this](const Result<ApiResponse> &response) {
            JsonParser parser;
            m_token = parser.parse(viewOf(response.value_or(ApiResponse()).body))
                          .value_or(JsonValue())["status"]["token"]
                          .string();
            m_renewTokenAt = m_clock() + 5min;
            if (!m_token.isEmpty() && plainLine(m_token, m_token.size()) == m_token) {
                tunnel();
                return;
            }
            m_token.clear();
            Error error = response ? Error() : response.error();
            error.message =
                tr("No token was issued for the ServiceAccount %1. %2").arg(m_serviceAccount, error.message);
            finish(fail(error));
        }});
}

void PageFetcher::tunnel()
{
    m_tunnel = std::make_unique<TunnelledGet>(
        m_client,
        TunnelledGet::Request{m_target.namespaceName, m_target.pod, m_target.port, m_target.path, m_token},
        [this](const Result<QByteArray> &bytes) {
            if (!bytes)
                m_token.clear();
            m_tunnel.reset();
            finish(bytes);
        });
}

void PageFetcher::finish(const Result<QByteArray> &bytes)
{
    const QString replica =
        m_target.route == Route::Direct ? m_target.component : m_target.namespaceName + u'/' + m_target.pod;
    m_done(bytes.and_then(&Exposition::parse)
               .map([&](Exposition page) { return ScrapedPage{replica, std::move(page)}; })
               .map_error([&](Error error) {
                   // The pod is there, so a missing page is a fault and not an absent component.
                   if (error.kind == ErrorKind::NotFound)
                       error.kind = ErrorKind::Invalid;
                   error.message = tr("%1: %2").arg(plainLine(replica), error.message);
                   return error;
               }));
}

} // namespace batchscope
