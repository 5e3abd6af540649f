#pragma once

#include "models/cluster/snapshot.h"
#include "models/metrics/operatorcounters.h"
#include "models/metrics/storeclient.h"
#include "models/metrics/storescope.h"
#include "models/readers/sourcereader.h"

#include <QDeadlineTimer>
#include <QTimer>

#include <list>

namespace batchscope {

/// A context's Prometheus-compatible store, as a source. Every query goes through here. A query for our own
/// figures is narrowed to this cluster's series, and waits until those have been identified.
class Prometheus : public SourceReader
{
    Q_OBJECT

public:
    /// A query that is waiting for the matchers or for its answer. Destroying it cancels the query.
    struct Call {
        std::function<void(Call &)> send;
        std::unique_ptr<ApiCall> sent;
        bool isDone = false;
    };
    using CallPointer = std::shared_ptr<Call>;

    struct Values {
        std::vector<MetricValue> values;
        bool isPartial = false;
    };

    Prometheus(const ReadEnvironment &environment, const Snapshot &snapshot,
               const PrometheusSettings &settings, ResourceByFramework resources);

    // In each of the next four functions, `done` may run before the function returns.
    void query(const SeriesQuery &query, TimeRange range,
               const std::function<void(const Result<SeriesSet> &)> &done);
    /// The expression's present values.
    [[nodiscard]] CallPointer queryNow(const QString &expression,
                                       const std::function<void(const Result<Values> &)> &done);
    /// Runs a query as another program would, narrowed only by the operator's selector. Use it to learn what
    /// that program finds in the store, and never for our own figures.
    [[nodiscard]] std::unique_ptr<ApiCall>
    queryAsOthersDo(const QString &expression, const std::function<void(const Result<Values> &)> &done);
    /// Lists the names of the store's metrics of the last hour. The list is empty if the request fails, as it
    /// does behind many proxies.
    [[nodiscard]] std::unique_ptr<ApiCall> listMetrics(const std::function<void(const QStringList &)> &done);

    /// Whether a pod in that namespace would reach this same server at that URL.
    bool isAt(const QUrl &url, const QString &fromNamespace) const;
    bool hasSelector() const { return !m_selector.isEmpty(); }

    void pause(const Error &reason, std::optional<Timestamp> lastContact) override;
    void resume() override;
    void noteSources() override;
    Source source() const override;

private:
    /// What was wrong with the last answer to one query.
    struct Flaw {
        std::optional<Error> error;
        QString gap;
        QDeadlineTimer counts;
    };

    bool hasMatchers() const { return m_matchers && *m_matchers; }
    bool isService() const { return m_address && m_address->service; }
    /// Runs `send` once the search for this cluster's matchers has succeeded or failed.
    CallPointer whenScoped(std::function<void(Call &)> send);
    std::unique_ptr<ApiCall> sendInstantQuery(const QString &expression, const QString &matchers,
                                              const std::function<void(const Result<Values> &)> &done);
    void sendRangeQuery(Call &call, const SeriesQuery &query, TimeRange range,
                        const std::function<void(const Result<SeriesSet> &)> &done);
    void note(const QString &expression, const Result<StoreAnswer> &answer);
    void findScope();
    void takeScope(const Result<StoreAnswer> &answer);
    void settle(const Result<QString> &matchers);

    const ReadEnvironment &m_environment;
    const Snapshot &m_snapshot;
    PrometheusSettings m_settings;
    Result<StoreAddress> m_address;
    QString m_selector; ///< The operator's own matchers.
    ResourceByFramework m_resources;
    StoreClient m_client;

    /// The matchers that pick this cluster's series, or why there are none. Empty until the store has been
    /// asked, unless the operator gave a selector.
    std::optional<Result<QString>> m_matchers;
    QString m_scopeNote; ///< Empty until the store has answered about its nodes.
    QStringList m_watchedLabels;
    bool m_isConfirmed = false; ///< The matchers came from a whole answer that had our nodes.
    bool m_isScopeDue = false;
    std::unique_ptr<ApiCall> m_scopeCall;
    QTimer m_nextScope;
    Backoff m_backoff;
    std::vector<std::weak_ptr<Call>> m_waiting;
    std::list<CallPointer> m_ofCharts;

    QMap<QString, Flaw> m_flaws; ///< By the query.
    std::optional<Timestamp> m_answeredAt;
    std::optional<Error> m_silence; ///< The error of the last request, if the store did not answer it.
};

} // namespace batchscope
