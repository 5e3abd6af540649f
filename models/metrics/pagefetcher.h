#pragma once

#include "models/api/apiclient.h"
#include "models/metrics/scrapeledger.h"
#include "models/metrics/targets.h"

namespace batchscope {

class TunnelledGet;

/// The request for a pod's metrics page through the API server's proxy.
ApiRequest proxiedRequest(const ScrapeTarget &target);

/// Gets and parses one target's page, by its route. Destroying it cancels the fetch.
class PageFetcher
{
public:
    using Done = std::function<void(const Result<ScrapedPage> &)>;

    /// `serviceAccount` names the account whose token is sent to a target with the route Tunnel.
    PageFetcher(ApiClient &client, Clock clock, ScrapeTarget target, QString serviceAccount);
    ~PageFetcher();
    Q_DISABLE_COPY_MOVE(PageFetcher)

    const ScrapeTarget &target() const { return m_target; }
    void fetch(Done done);
    void cancel();

private:
    void requestToken();
    void tunnel();
    void finish(const Result<QByteArray> &bytes);

    ApiClient &m_client;
    Clock m_clock;
    ScrapeTarget m_target;
    QString m_serviceAccount;
    Done m_done;
    QString m_token;
    Timestamp m_renewTokenAt;
    std::unique_ptr<ApiClient> m_directClient;
    std::unique_ptr<ApiCall> m_call;
    std::unique_ptr<TunnelledGet> m_tunnel;
};

} // namespace batchscope
