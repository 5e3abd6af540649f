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

/// A context's Prometheus-compatible store, as a source. Every query goes through here. One for our figures
/// is narrowed to this cluster's series, and waits until it is known which those are.
class Prometheus : public SourceReader
{
    Q_OBJECT

public:
    /// A question that waits or is on its way. Destroying it cancels it.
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

    // For each of these, `done` may run at once.
    void query(const SeriesQuery &query, TimeRange range,
               const std::function<void(const Result<SeriesSet> &)> &done);
    /// The expression's present values.
    [[nodiscard]] CallPointer queryNow(const QString &expression,
                                       const std::function<void(const Result<Values> &)> &done);
    /// To learn what another program finds in the store, and never for figures of our own. Only the
    /// operator's selector narrows it.
    [[nodiscard]] std::unique_ptr<ApiCall>
    queryAsOthersDo(const QString &expression, const std::function<void(const Result<Values> &)> &done);
    /// The names of the store's recent metrics. Empty where it does not tell, which many proxies do not.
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
    /// Runs `send` once the matchers are known, or known to be lacking.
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

    std::optional<Result<QString>> m_matchers; ///< Empty until the store has been asked.
    QString m_scopeNote;                       ///< Empty until the store has answered about its nodes.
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
    std::optional<Error> m_silence; ///< Set while its last request went unanswered.
};

} // namespace batchscope
