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
    JsonValue data; ///< Valid only during the callback that receives it.
    QString gap;    ///< Sentences on what the store says is missing. Empty for a whole answer.
};

/// A client for Prometheus' HTTP API, which Thanos, Mimir, VictoriaMetrics and the clouds' stores also serve.
/// It must outlive its calls.
class StoreClient
{
public:
    using Parameters = QList<std::pair<QString, QString>>;
    using OnAnswer = std::function<void(const Result<StoreAnswer> &)>;

    /// `cluster` is used to reach a store that is a Service, and must outlive this client. A non-empty
    /// `token` replaces the token that the settings name.
    StoreClient(ApiClient &cluster, PrometheusSettings settings, QString token = {});

    /// `endpoint` is what follows /api/v1/. With settings that cannot be used, `onAnswer` runs at once.
    [[nodiscard]] std::unique_ptr<ApiCall> send(const QString &endpoint, const Parameters &parameters,
                                                const OnAnswer &onAnswer);
    /// Makes the next request obtain the token again, and checks again settings that could not be used, such
    /// as an unreadable CA file. Call it after a failure that the operator may have mended.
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
