#pragma once

#include "models/api/apiclient.h"
#include "models/api/requestlog.h"

#include <QLocalSocket>
#include <QSslSocket>
#include <QWebSocket>

namespace batchscope {

/// One HTTPS GET to a pod's port, through a port-forward. It opens no local port: TLS to the pod runs over
/// a socket pair. The pod's certificate is not verified, since Kueue makes a new one at each start; the
/// API server has vouched for the pod. Destroying it cancels it.
class TunnelledGet : public QObject
{
    Q_OBJECT

public:
    struct Request {
        QString namespaceName;
        QString pod;
        int port = 0;
        QString path;
        QString token; ///< The bearer token to send to the pod. It is never the context's own token.
    };
    /// May destroy the TunnelledGet, and never runs before the constructor returns.
    using Done = std::function<void(const Result<QByteArray> &)>;

    TunnelledGet(ApiClient &client, Request request, Done done);
    ~TunnelledGet() override;

private:
    void open(const Handshake &handshake, const Cluster &cluster);
    /// Logs the first outcome only, since several sockets may each report the end.
    void logEnd(int status, const char *remark);
    void startTls();
    void receive(const QByteArray &message);
    void readAnswer();
    void finishWithAnswer();
    void finish(const Result<QByteArray> &outcome);

    Request m_request;
    Done m_done;
    std::optional<RequestLog> m_log; ///< Set while the request is under way.
    QWebSocket m_socket;
    QLocalSocket m_tunnelEnd;
    QSslSocket m_tls;
    QTimer m_timeout;
    /// For the data and the error channel, the bytes still to skip of the port number with which each begins.
    std::array<int, 2> m_prefixLeft{2, 2};
    QByteArray m_answer;
};

} // namespace batchscope
