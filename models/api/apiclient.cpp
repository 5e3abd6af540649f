#include "models/api/apiclient.h"

#include "models/api/directclient.h"
#include "models/api/exchange.h"
#include "models/api/httprequest.h"
#include "models/api/origin.h"
#include "models/api/proxy.h"
#include "models/api/tls.h"
#include "models/support/limits.h"
#include "models/support/platform/posix.h"

#include <QNetworkAccessManager>
#include <QThread>

namespace batchscope {
namespace {

// A manager opens six connections at most. One stays free, for the probe or for a watch that is closing.
constexpr long callsPerManager = 5;

/// Shares a child QObject, and releases it with deleteLater, since it may be released inside its own signal.
/// If the event loop has ended by then, its parent destroys it.
template <typename Child>
std::shared_ptr<Child> releasedLater(Child *child)
{
    return {child, [guard = QPointer(child)](Child *) {
                if (guard)
                    guard->deleteLater();
            }};
}

bool isKeptApart(RequestKind kind)
{
    return kind == RequestKind::Watch || kind == RequestKind::Log;
}

QStringList secretsOf(const Credential &credential)
{
    return {credential.token, credential.password,
            QString::fromLatin1(authorizationOf(credential)).section(u' ', 1)};
}

} // namespace

ApiCall::ApiCall(ApiClient &client, ApiRequest request, ApiHandlers handlers)
    : m_client(client), m_request(std::move(request)), m_handlers(std::move(handlers))
{
    m_client.m_calls.push_back(this);
    m_client.m_dispatchSoon.start();
}

ApiCall::~ApiCall()
{
    std::erase(m_client.m_calls, this);
    m_client.m_dispatchSoon.start();
}

ApiClient::ApiClient(Context context, PluginRun run, Clock clock)
    : m_context(std::move(context)),
      m_serverClock(clock),
      m_authenticator(m_context, std::move(run), std::move(clock)),
      m_proxy(chooseProxy(m_context.cluster, QProcessEnvironment::systemEnvironment()))
{
    m_dispatchSoon.setSingleShot(true);
    m_dispatchSoon.callOnTimeout(this, &ApiClient::dispatch);
    connect(&m_authenticator, &Authenticator::changed, this, &ApiClient::dispatch);
    connect(&m_authenticator, &Authenticator::pluginSpoke, this, &ApiClient::pluginSpoke);
}

ApiClient::~ApiClient() = default;

std::unique_ptr<ApiCall> ApiClient::send(ApiRequest request, ApiHandlers handlers)
{
    return std::make_unique<ApiCall>(*this, std::move(request), std::move(handlers));
}

Result<Handshake> ApiClient::handshakeFor(const ApiRequest &request)
{
    if (thread()->isInterruptionRequested())
        return fail(ErrorKind::Unavailable, tr("The context is closed."));
    return m_authenticator.credential(Authenticator::Freshness::Any)
        .value_or(fail(ErrorKind::Unavailable, tr("The credential is being renewed.")))
        .and_then([&](const Credential &credential) {
            return prepareFor(credential).map([&] {
                return Handshake{toHttpRequest(request, m_context, credential), *m_tls, *m_proxy};
            });
        });
}

void ApiClient::dropConnections()
{
    m_managers.clear();
}

bool ApiClient::hasRoomFor(RequestKind kind) const
{
    const auto running = [this](RequestKind wanted) {
        return std::ranges::count_if(
            m_calls, [&](const ApiCall *call) { return call->m_exchange && call->m_request.kind == wanted; });
    };
    // Pods and extension servers that hang must leave room for the lists.
    constexpr long mostAggregated = 3;
    if (kind == RequestKind::Aggregated && running(kind) >= mostAggregated)
        return false;
    return isKeptApart(kind) || kind == RequestKind::Probe ||
           running(RequestKind::Ordinary) + running(RequestKind::Aggregated) < callsPerManager;
}

void ApiClient::dispatch()
{
    // The thread of a closed context may still work through its last events, and must send nothing more.
    if (thread()->isInterruptionRequested())
        return;
    for (ApiCall *call : m_calls) {
        const RequestKind kind = call->m_request.kind;
        if (call->m_exchange || call->m_sentOn || !hasRoomFor(kind))
            continue;
        const std::optional<Result<Credential>> credential = m_authenticator.credential(
            kind == RequestKind::Probe ? Authenticator::Freshness::Any : Authenticator::Freshness::Current);
        if (!credential)
            continue;
        const Result<void> ready =
            credential->and_then([this](const Credential &one) { return prepareFor(one); });
        if (!ready) {
            // The handler may change the list, so the rest wait for the next round.
            finish(*call, fail(ready.error()));
            return;
        }
        start(*call, **credential);
    }
}

Result<void> ApiClient::prepareFor(const Credential &credential)
{
    if (!m_proxy)
        return fail(m_proxy.error());
    if (m_tls && m_tlsCertificate == credential.certificatePem)
        return {};
    return checkImpersonation(m_context.impersonation)
        .and_then([&] { return makeTlsConfiguration(m_context.cluster, credential); })
        .map([&](const QSslConfiguration &tls) {
            m_tls = tls;
            m_tlsCertificate = credential.certificatePem;
            dropConnections();
        });
}

ApiClient::Manager ApiClient::managerFor(RequestKind kind)
{
    for (size_t i = isKeptApart(kind) ? 1 : 0;; ++i) {
        while (m_managers.size() <= i) {
            m_managers.push_back(releasedLater(new QNetworkAccessManager(this)));
            m_managers.back()->setProxy(*m_proxy);
        }
        if (!isKeptApart(kind) || m_managers[i].use_count() <= callsPerManager)
            return m_managers[i];
    }
}

void ApiClient::start(ApiCall &call, const Credential &credential)
{
    QNetworkRequest http = toHttpRequest(call.m_request, m_context, credential);
    if (m_context.cluster.server.scheme() == u"https")
        http.setSslConfiguration(*m_tls);

    ApiHandlers handlers = call.m_handlers;
    handlers.onDone = [this, &call, credential, sentAt = timeSinceBoot(),
                       generation = m_authenticator.generation()](Result<ApiResponse> result) {
        // An error that may pass can come from a gateway, and its Date header is then not the server's.
        const bool tellsTime =
            call.m_request.kind == RequestKind::Probe && (result || !result.error().mayPass());
        if (const auto date = tellsTime ? call.m_exchange->serverTime() : std::nullopt)
            m_serverClock.noteDate(*date, timeSinceBoot() - sentAt);

        if (call.m_exchange->metStranger())
            dropConnections();
        else if (!result && followRedirect(call, call.m_exchange->redirectTarget()))
            return;
        const bool refused = !result && result.error().kind == ErrorKind::LoginRequired;
        const bool renews = refused && call.m_request.kind != RequestKind::Aggregated &&
                            call.m_request.kind != RequestKind::Log;
        if (renews && m_authenticator.noteRefused(generation, call.m_resent)) {
            call.m_resent = true;
            call.m_exchange.reset();
            m_dispatchSoon.start();
            return;
        }
        if (result) {
            m_authenticator.noteAccepted(generation);
        } else {
            QString &message = result.error().message;
            if (renews && m_context.cluster.isApiServer)
                message = explainRefusal(m_context, credential);
            else if (result.error().kind == ErrorKind::Unreachable)
                message = QString(message + u' ' + certificateDateProblem(credential)).trimmed();
            // A proxy in front of the server may echo the request with its headers.
            message = redacted(message, secretsOf(credential) << m_proxy->password());
        }
        finish(call, std::move(result));
    };
    call.m_exchange = std::make_unique<Exchange>(managerFor(call.m_request.kind), http, call.m_request,
                                                 m_context.cluster, std::move(handlers));
}

bool ApiClient::followRedirect(ApiCall &call, const QUrl &target)
{
    const Redirects &redirects = call.m_request.redirects;
    const QUrl &server = m_context.cluster.server;
    const QString root = server.path(QUrl::FullyEncoded);
    const QString path = target.path(QUrl::FullyEncoded);
    const bool stays = redirects.below && isSameOrigin(target, server) &&
                       path.startsWith(root + *redirects.below) && !target.path().contains(u"..");
    const bool leaves = redirects.mayLeave && (target.scheme() == u"https" || target.scheme() == u"http");
    if (!stays && !leaves)
        return false;
    if (++call.m_redirects > limits::redirects) {
        finish(call,
               fail(tr("The answer was a redirect more than the limit of %1 times.").arg(limits::redirects)));
        return true;
    }
    call.m_exchange.reset();
    m_dispatchSoon.start();
    ApiRequest next = call.m_request;
    next.path = stays ? path.sliced(root.size()) : path;
    next.query = parametersOf(target);
    if (stays) {
        call.m_request = next;
        return true;
    }
    next.headers.clear();
    call.m_elsewhere = releasedLater(new ApiClient(directContext(target), {}, systemNow));
    call.m_elsewhere->setParent(this);
    ApiHandlers handlers = call.m_handlers;
    handlers.onDone = [this, &call](const Result<ApiResponse> &result) { finish(call, result); };
    call.m_sentOn = call.m_elsewhere->send(next, handlers);
    call.m_sentOn->m_redirects = call.m_redirects;
    return true;
}

QString ApiClient::withoutSecrets(const QString &text) const
{
    return redacted(text, secretsOf(m_authenticator.lastCredential()));
}

void ApiClient::finish(ApiCall &call, Result<ApiResponse> result)
{
    std::erase(m_calls, &call);
    call.m_exchange.reset();
    m_dispatchSoon.start();
    const bool troubled = !result && (result.error().kind == ErrorKind::Unreachable ||
                                      result.error().kind == ErrorKind::LoginRequired);
    if (troubled && call.m_request.kind != RequestKind::Probe)
        emit troubleSeen();
    std::exchange(call.m_handlers.onDone, {})(result);
}

} // namespace batchscope
