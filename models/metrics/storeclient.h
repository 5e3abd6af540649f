#pragma once

#include "models/api/apiclient.h"
#include "models/metrics/storeaddress.h"
#include "models/support/settings.h"

namespace batchscope {

/// Refuses settings that cannot work, or would not be safe. It reads the CA file.
Result<void> checkPrometheusSettings(const PrometheusSettings &settings);

/// Whether the store at that URL accepts the token. It blocks.
Result<void> checkPrometheusToken(const PrometheusSettings &settings, const QString &token);

struct StoreAnswer {
    JsonValue data; ///< It lasts only as long as the call that is given it.
    QString gap;    ///< Sentences on what the store says is missing. Empty for a whole answer.
};

/// Speaks Prometheus' HTTP API, as Thanos, Mimir, VictoriaMetrics and the clouds' stores do too. It outlives
/// its calls.
class StoreClient
{
public:
    using Parameters = QList<std::pair<QString, QString>>;
    using OnAnswer = std::function<void(const Result<StoreAnswer> &)>;

    /// `cluster` is for a Service, and must outlive it. A `token` stands in for that of the settings.
    StoreClient(ApiClient &cluster, PrometheusSettings settings, QString token = {});

    /// `endpoint` is what follows /api/v1/. With settings that cannot be used, `onAnswer` runs at once.
    [[nodiscard]] std::unique_ptr<ApiCall> send(const QString &endpoint, const Parameters &parameters,
                                                const OnAnswer &onAnswer);
    /// After a failure that the operator may have mended since. The token is obtained anew, and a CA file
    /// that could not be read is tried again.
    void startOver();

private:
    Result<void> connect();

    ApiClient &m_cluster;
    PrometheusSettings m_settings;
    QString m_token;
    StoreAddress m_address;
    std::unique_ptr<ApiClient> m_ownClient; ///< Null for a Service.
    Result<void> m_usable;
};

} // namespace batchscope
