#pragma once

#include "models/metrics/metricvalues.h"
#include "models/metrics/operatorcounters.h"
#include "models/readers/sourcereader.h"
#include "models/support/settings.h"

#include <list>

namespace batchscope {

/// Refuses an address or a token that cannot work, or would not be safe.
Result<void> checkPrometheusSettings(const PrometheusSettings &settings);
/// Whether the Prometheus at that URL accepts the token. It blocks, and the settings must have been checked.
Result<void> checkPrometheusToken(const QString &address, const QString &token);

/// A context's Prometheus-compatible server: by URL with a token of its own, or a Service behind the API
/// server's proxy.
class Prometheus : public SourceReader
{
    Q_OBJECT

public:
    using Done = std::function<void(const Result<SeriesSet> &)>;

    Prometheus(const ReadEnvironment &environment, const PrometheusSettings &settings,
               ResourceByFramework resources);

    void query(const SeriesQuery &query, TimeRange range, const Done &done);
    /// The expression's present values. With unusable settings, `done` runs at once.
    [[nodiscard]] std::unique_ptr<ApiCall>
    queryNow(const QString &expression,
             const std::function<void(const Result<std::vector<MetricValue>> &)> &done);

    /// Whether a pod in that namespace would reach this same server at that URL.
    bool isAt(const QUrl &url, const QString &fromNamespace) const;

    void pause(const Error &reason, std::optional<Timestamp> lastContact) override;
    void resume() override;
    Source source() const override;

private:
    using OnAnswer = std::function<void(const Result<JsonValue> &)>;
    /// The refusal of a query that the operator wrote says nothing about the server.
    enum class Author { Us, Operator };
    std::unique_ptr<ApiCall> send(const QString &endpoint,
                                  const QList<std::pair<QString, QString>> &parameters,
                                  const OnAnswer &onAnswer, Author author = Author::Us);
    /// The same, keeping the call.
    void ask(const QString &endpoint, const QList<std::pair<QString, QString>> &parameters,
             const OnAnswer &onAnswer, Author author = Author::Us);
    void check();

    const ReadEnvironment &m_environment;
    QString m_address;
    QString m_context;
    ResourceByFramework m_resources;
    Result<void> m_usable;
    QString m_basePath;
    std::unique_ptr<ApiClient> m_ownClient;
    std::list<std::unique_ptr<ApiCall>> m_calls;
    ReadStatus m_status;
    QTimer m_nextCheck;
};

} // namespace batchscope
