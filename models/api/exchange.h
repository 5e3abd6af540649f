#pragma once

#include "models/api/request.h"
#include "models/api/requestlog.h"
#include "models/kubeconfig/context.h"
#include "models/support/gzip.h"

#include <QNetworkAccessManager>
#include <QNetworkReply>
#include <QTimer>

namespace batchscope {

/// One HTTP request on the wire: its reply, its timers and its limits. Destroying it aborts the request.
class Exchange : public QObject
{
    Q_OBJECT

public:
    Exchange(std::shared_ptr<QNetworkAccessManager> manager, const QNetworkRequest &http,
             const ApiRequest &request, Cluster cluster, ApiHandlers handlers);
    ~Exchange() override;

    /// The answer's Date header, whatever its status.
    std::optional<Timestamp> serverTime() const;
    /// The URL to which the answer redirects. Empty if it is not a redirect.
    QUrl redirectTarget() const;
    /// Whether the exchange ended because the server's certificate was for another name.
    bool metStranger() const { return m_metStranger; }

private:
    int status() const;
    bool isSuccess() const { return status() >= 200 && status() < 300; }
    /// Ends the exchange and returns true if the certificate is not for the server that we want.
    bool refuseStranger();
    void noteOpened();
    void pump();
    /// Empty if nothing more has arrived.
    Result<QByteArray> readChunk();
    /// Reads the body for one slice of time. Returns whether it has read all that has arrived.
    Result<bool> drain();
    /// The error for an answer whose status is not a success.
    Error refusal() const;
    Result<ApiResponse> outcome();
    void logEnd(const Result<ApiResponse> &result) const;
    void finish(const Result<ApiResponse> &result);

    std::shared_ptr<QNetworkAccessManager> m_manager;
    RequestLog m_log;
    bool m_isWatch;
    QNetworkReply *m_reply;
    Cluster m_cluster;
    ApiHandlers m_handlers;
    Duration m_longestSilence;
    QTimer m_silence;
    QTimer m_nextSlice;
    std::optional<GzipReader> m_gzip;
    QByteArray m_body;
    QList<QSslError> m_tlsErrors;
    bool m_opened = false;
    bool m_metStranger = false;
};

} // namespace batchscope
