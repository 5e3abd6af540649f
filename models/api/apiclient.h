#pragma once

#include "models/api/authenticator.h"
#include "models/api/request.h"
#include "models/api/serverclock.h"

#include <QNetworkProxy>
#include <QNetworkRequest>
#include <QPointer>
#include <QSslConfiguration>
#include <QTimer>

class QNetworkAccessManager;

namespace batchscope {

class ApiClient;
class Exchange;

/// What a WebSocket needs to reach the same server as the same user.
struct Handshake {
    QNetworkRequest request;
    QSslConfiguration tls;
    QNetworkProxy proxy;
};

/// A request from the moment it is asked for. Destroying it cancels it, and no handler runs after that.
class ApiCall
{
public:
    ApiCall(ApiClient &client, ApiRequest request, ApiHandlers handlers);
    ~ApiCall();
    Q_DISABLE_COPY_MOVE(ApiCall)

private:
    friend class ApiClient;

    ApiClient &m_client;
    ApiRequest m_request;
    ApiHandlers m_handlers;
    std::unique_ptr<Exchange> m_exchange;
    bool m_resent = false;
    int m_redirects = 0;
    /// The client and the call that follow a redirect to another origin. The call is declared last, so that
    /// it is destroyed before its client.
    std::shared_ptr<ApiClient> m_elsewhere;
    std::unique_ptr<ApiCall> m_sentOn;
};

/// Talks to one context's API server, on one thread. It shares no connection with any other client, because
/// Qt reuses a connection whatever certificate the next request names. It must outlive its calls.
class ApiClient : public QObject
{
    Q_OBJECT

public:
    ApiClient(Context context, PluginRun run, Clock clock);
    ~ApiClient() override;

    /// No handler runs before this returns.
    [[nodiscard]] std::unique_ptr<ApiCall> send(ApiRequest request, ApiHandlers handlers);

    /// Prepares a WebSocket request with the credential at hand. Fails if there is none yet, rather than
    /// waiting.
    Result<Handshake> handshakeFor(const ApiRequest &request);

    /// Later requests open new connections: after a timeout, Qt would keep using the dead one.
    void dropConnections();

    void forgetCredential() { m_authenticator.forget(); }
    /// Masks our credential in the text. Pass text from the server through this, since a server may echo a
    /// request with its headers.
    QString withoutSecrets(const QString &text) const;

    const Context &context() const { return m_context; }
    /// The server's clock. Only answers to probes set it, since other answers may carry the date of a pod's
    /// node.
    const ServerClock &serverClock() const { return m_serverClock; }

signals:
    /// A request could not reach the server, or could not sign in.
    void troubleSeen();
    void pluginSpoke(const QString &text);

private:
    friend class ApiCall;
    using Manager = std::shared_ptr<QNetworkAccessManager>;

    void dispatch();
    bool hasRoomFor(RequestKind kind) const;
    Result<void> prepareFor(const Credential &credential);
    Manager managerFor(RequestKind kind);
    void start(ApiCall &call, const Credential &credential);
    /// Returns true if the redirect was dealt with, by following it or by failing the call for too many
    /// redirects. Returns false if the request may not follow it.
    bool followRedirect(ApiCall &call, const QUrl &target);
    void finish(ApiCall &call, Result<ApiResponse> result);

    Context m_context;
    ServerClock m_serverClock;
    Authenticator m_authenticator;
    Result<QNetworkProxy> m_proxy;
    std::optional<QSslConfiguration> m_tls;
    QByteArray m_tlsCertificate;
    std::vector<Manager> m_managers; ///< The first is for short requests, the others for watches and logs.
    std::vector<ApiCall *> m_calls;
    QTimer m_dispatchSoon;
};

} // namespace batchscope
