#include "models/readers/prometheus.h"

#include "models/kubeconfig/incluster.h"
#include "models/metrics/matchers.h"
#include "models/metrics/promql.h"
#include "models/metrics/storeanswers.h"

namespace batchscope {

namespace {

QString inUnixSeconds(Timestamp time)
{
    return QString::number(time.time_since_epoch() / 1s);
}

bool concernsSignIn(const Error &error)
{
    return error.kind == ErrorKind::LoginRequired || error.kind == ErrorKind::Forbidden;
}

} // namespace

Prometheus::Prometheus(const ReadEnvironment &environment, const Snapshot &snapshot,
                       const PrometheusSettings &settings, ResourceByFramework resources)
    : m_environment(environment),
      m_snapshot(snapshot),
      m_settings(settings),
      m_address(StoreAddress::parse(settings.address)),
      m_selector(parseMatchers(settings.selector).value_or(QString())),
      m_resources(std::move(resources)),
      m_client(environment.client, settings),
      m_backoff(environment.pacing.firstRetry * 4, environment.pacing.configurationEvery / 2)
{
    if (!m_selector.isEmpty())
        m_matchers = m_selector;
    m_nextScope.setSingleShot(true);
    m_nextScope.callOnTimeout(this, &Prometheus::findScope);
}

Prometheus::CallPointer Prometheus::whenScoped(std::function<void(Call &)> send)
{
    CallPointer call = std::make_shared<Call>(Call{std::move(send)});
    if (m_matchers)
        call->send(*call);
    else
        m_waiting.push_back(call);
    return call;
}

Prometheus::CallPointer Prometheus::queryNow(const QString &expression,
                                             const std::function<void(const Result<Values> &)> &done)
{
    return whenScoped([=, this](Call &call) {
        if (!*m_matchers) {
            done(fail(m_matchers->error()));
            return;
        }
        call.sent = sendInstantQuery(expression, **m_matchers, done);
    });
}

std::unique_ptr<ApiCall> Prometheus::queryAsOthersDo(const QString &expression,
                                                     const std::function<void(const Result<Values> &)> &done)
{
    return sendInstantQuery(expression, m_selector, done);
}

std::unique_ptr<ApiCall> Prometheus::sendInstantQuery(const QString &expression, const QString &matchers,
                                                      const std::function<void(const Result<Values> &)> &done)
{
    return m_client.send(u"query"_s, {{u"query"_s, narrowedBy(expression, matchers)}},
                         [=, this](const Result<StoreAnswer> &answer) {
                             note(expression, answer);
                             done(answer.map([](const StoreAnswer &one) {
                                 return Values{readInstantAnswer(one.data), !one.gap.isEmpty()};
                             }));
                         });
}

std::unique_ptr<ApiCall> Prometheus::listMetrics(const std::function<void(const QStringList &)> &done)
{
    const Timestamp now = m_environment.clock();
    return m_client.send(u"label/__name__/values"_s,
                         {{u"start"_s, inUnixSeconds(now - 1h)}, {u"end"_s, inUnixSeconds(now)}},
                         [done](const Result<StoreAnswer> &answer) {
                             QStringList names;
                             for (const JsonValue &name : answer.value_or(StoreAnswer()).data.items())
                                 names.append(name.string());
                             done(names);
                         });
}

void Prometheus::query(const SeriesQuery &query, TimeRange range,
                       const std::function<void(const Result<SeriesSet> &)> &done)
{
    m_ofCharts.remove_if([](const CallPointer &call) { return call->isDone; });
    m_ofCharts.push_back(whenScoped([=, this](Call &call) {
        sendRangeQuery(call, query, range, [&call, done](const Result<SeriesSet> &set) {
            done(set);
            call.isDone = true;
        });
    }));
}

void Prometheus::sendRangeQuery(Call &call, const SeriesQuery &query, TimeRange range,
                                const std::function<void(const Result<SeriesSet> &)> &done)
{
    // If the operator named the context of a `serve`, that process may run in any cluster. Its series need
    // not have the labels that were found on our nodes.
    const bool isNamedServe =
        isFromServe(query) && !m_settings.context.isEmpty() && m_settings.context != inClusterName;
    const Result<QString> matchers = isNamedServe ? m_selector : *m_matchers;
    const TimeGrid grid = TimeGrid::covering(range, 1min);
    QueryFrame frame{grid.step, {m_settings.context}};
    if (m_settings.context.isEmpty())
        frame.contexts = {m_environment.client.context().name, inClusterName};
    // Keep the labels that could reveal another cluster in the answer. The matchers were found from present
    // nodes only, so they miss past clusters and clusters whose nodes are not scraped.
    if (query.expression.isEmpty() && m_selector.isEmpty()) {
        frame.keptLabels = isNamedServe ? clusterLabels() : m_watchedLabels;
        frame.keptLabels.removeIf([&](const QString &label) { return query.groupBy.contains(label); });
    }
    // Fail at once while the store is down, so that each chart does not wait for its own timeout.
    if (m_silence || !matchers) {
        done(fail(m_silence ? *m_silence : matchers.error()));
        return;
    }
    const Result<QString> expression = toPromQl(query, frame);
    if (!expression) {
        done(fail(expression.error()));
        return;
    }
    const StoreClient::Parameters parameters{{u"query"_s, narrowedBy(*expression, *matchers)},
                                             {u"start"_s, inUnixSeconds(grid.startOf(1))},
                                             {u"end"_s, inUnixSeconds(grid.startOf(grid.count))},
                                             {u"step"_s, QString::number(grid.step / 1s)}};
    call.sent = m_client.send(u"query_range"_s, parameters, [=, this](const Result<StoreAnswer> &answer) {
        // The refusal of a query that the operator wrote says nothing about the server.
        if (query.expression.isEmpty() || answer)
            note(*expression, answer);
        Result<SeriesSet> set = answer.and_then([&](const StoreAnswer &one) {
            return readRangeAnswer(one.data, query, grid, m_resources, frame.keptLabels);
        });
        if (set && !answer->gap.isEmpty()) {
            set->partial = true;
            set->problem = Error{ErrorKind::Unavailable, answer->gap};
        }
        done(set);
    });
}

void Prometheus::note(const QString &expression, const Result<StoreAnswer> &answer)
{
    const Source before = source();
    const Pacing &pacing = m_environment.pacing;
    // A chart that is no longer shown is not asked for again, so its failure must lapse by itself.
    m_flaws.removeIf([](QMap<QString, Flaw>::iterator flaw) { return flaw.value().counts.hasExpired(); });
    const QDeadlineTimer counts = expression == sightingsExpression()
                                      ? QDeadlineTimer(QDeadlineTimer::Forever)
                                      : QDeadlineTimer(4 * pacing.metricsEvery);
    if (!answer)
        m_flaws.insert(expression, {answer.error(), {}, counts});
    else if (!answer->gap.isEmpty())
        m_flaws.insert(expression, {std::nullopt, answer->gap, counts});
    else
        m_flaws.remove(expression);

    m_silence = !answer && answer.error().kind == ErrorKind::Unreachable ? std::optional(answer.error())
                                                                         : std::nullopt;
    if (answer)
        m_answeredAt = m_environment.clock();
    if (!m_flaws.isEmpty() && m_nextScope.remainingTimeAsDuration() > pacing.configurationEvery / 2)
        m_nextScope.start(pacing.configurationEvery / 2);
    if (const Source after = source(); after.state != before.state || after.detail != before.detail)
        emit changed();
}

void Prometheus::noteSources()
{
    const auto isLoading = [this](QAnyStringView name) {
        return m_snapshot.source(name).state == SourceState::Loading;
    };
    if (m_isScopeDue && !isLoading(sources::nodes) && !isLoading(sources::pods)) {
        m_isScopeDue = false;
        m_nextScope.start(0);
    }
}

void Prometheus::findScope()
{
    // Start over after a lasting error without being asked. The program may run unattended while a token is
    // renewed or a file is mended.
    const auto needsNewStart = [](const Flaw &flaw) { return flaw.error && !flaw.error->mayPass(); };
    if (std::ranges::any_of(m_flaws, needsNewStart))
        m_client.startOver();
    m_scopeCall = m_client.send(u"query"_s, {{u"query"_s, narrowedBy(sightingsExpression(), m_selector)}},
                                std::bind_front(&Prometheus::takeScope, this));
}

void Prometheus::takeScope(const Result<StoreAnswer> &answer)
{
    const Duration soon = m_environment.pacing.configurationEvery / 2;
    if (!answer) {
        m_nextScope.start(answer.error().mayPass() ? m_backoff.after(answer.error()) : soon);
        note(sightingsExpression(), answer);
        settle(hasMatchers() ? *m_matchers : fail(answer.error()));
        return;
    }
    m_backoff.reset();

    const StoreScope scope = scopeOf(readInstantAnswer(answer->data), m_snapshot.nodeNames(), m_selector);
    m_nextScope.start(scope.nodes > 0 ? 10 * soon : 2 * soon);
    note(sightingsExpression(), answer);
    // Keep confirmed matchers if this answer is incomplete or has none of our nodes. An exporter or a part of
    // the store is more likely to fail than a cluster is to change its labels.
    const bool saysLess = !answer->gap.isEmpty() || (scope.isFound() && scope.nodes == 0);
    if (m_isConfirmed && saysLess)
        return;
    m_isConfirmed = scope.nodes > 0 && answer->gap.isEmpty();
    m_scopeNote = scope.explanation;
    m_watchedLabels = scope.watchedLabels;
    settle(scope.isFound() ? Result<QString>(scope.matchers) : fail(scope.explanation));
}

void Prometheus::settle(const Result<QString> &matchers)
{
    m_matchers = matchers;
    emit changed();
    for (const std::weak_ptr<Call> &waiting : std::exchange(m_waiting, {})) {
        if (const CallPointer call = waiting.lock())
            call->send(*call);
    }
}

bool Prometheus::isAt(const QUrl &url, const QString &fromNamespace) const
{
    return m_address && m_address->isAt(url, fromNamespace);
}

void Prometheus::pause(const Error &reason, std::optional<Timestamp> /*lastContact*/)
{
    // A store with a URL of its own can still be asked while the cluster cannot.
    if (hasMatchers() && !isService())
        return;
    m_nextScope.stop();
    m_scopeCall.reset();
    note(sightingsExpression(), fail(reason));
    settle(hasMatchers() ? *m_matchers : fail(reason));
}

void Prometheus::resume()
{
    m_isScopeDue = true;
}

Source Prometheus::source() const
{
    const auto failed =
        std::ranges::find_if(m_flaws, [](const Flaw &flaw) { return flaw.error.has_value(); });
    const bool lacksSelector = failed == m_flaws.end() && m_matchers && !*m_matchers;
    const std::optional<Error> error = failed != m_flaws.end() ? failed->error
                                       : lacksSelector         ? std::optional(m_matchers->error())
                                                               : std::nullopt;

    Source source =
        describeSource({.name = sources::prometheus,
                        .purpose = tr("Charts over time, beyond this computer's history"),
                        .permission = tr("get services/proxy on that Service")},
                       error ? ReadStatus{.error = error} : ReadStatus{!m_scopeNote.isEmpty(), m_answeredAt});
    if (lacksSelector) {
        source.fix = tr("The preferences have a field for it, and a button that tests it.");
    } else if (error && (!isService() || error->kind != ErrorKind::Forbidden)) {
        source.missingPermission.clear();
        source.fix = concernsSignIn(*error) ? tr("Check its token, user name and headers in the preferences.")
                     : isService()          ? tr("Check the store, and its address in the preferences.")
                                   : tr("Check the store, and its address and CA file in the preferences.");
    } else if (source.state == SourceState::Ok && !m_flaws.isEmpty()) {
        source.state = SourceState::Partial;
        source.detail = m_flaws.first().gap;
        source.fix = tr("Check the parts of the store. What did arrive is used.");
    } else if (!error) {
        source.detail = m_scopeNote;
    }
    return source;
}

} // namespace batchscope
