#include "models/readers/prometheus.h"

#include "models/api/acceptance.h"
#include "models/api/directclient.h"
#include "models/api/pacedgets.h"
#include "models/metrics/promql.h"
#include "models/support/platform/posix.h"

#include <QHostAddress>
#include <QRegularExpression>

namespace batchscope {
namespace {

QRegularExpressionMatch matchService(const QString &address)
{
    static const QRegularExpression form(
        uR"(\A([a-z0-9-]+)/((?:https:)?[a-z0-9-]+:[a-z0-9-]+)((?:/[\w-][\w.-]*)*)/?\z)"_s);
    return form.match(address);
}

QString basePathOf(const QUrl &url)
{
    return url.path() == u"/" ? QString() : url.path(QUrl::FullyEncoded);
}

bool wantsToken(const PrometheusSettings &settings)
{
    return settings.tokenInKeychain || !settings.tokenCommand.isEmpty();
}

Context contextFor(const QUrl &url, const PrometheusSettings &settings)
{
    Context context = directContext(url);
    if (!settings.tokenCommand.isEmpty()) {
        const QStringList shell = shellCommand(settings.tokenCommand);
        context.user.exec =
            ExecPlugin{.command = shell.first(), .args = shell.sliced(1), .printsBareToken = true};
    } else if (settings.tokenInKeychain) {
        context.user.keychainToken = settings.keychainEntry();
    }
    // checkPrometheusSettings has seen to it that this is TLS or loopback.
    context.user.maySignInWithoutTls = true;
    return context;
}

} // namespace

Result<void> checkPrometheusSettings(const PrometheusSettings &settings)
{
    if (!settings.address.contains(u"://")) {
        if (!matchService(settings.address).hasMatch())
            return fail(
                tr("The Prometheus address must be a URL, or a Service as in monitoring/prometheus:9090."));
        return wantsToken(settings)
                   ? fail(tr("The API server's proxy passes no token on. Give this Prometheus by its URL."))
                   : Result<void>();
    }
    return parseDirectUrl(settings.address).and_then([&](const QUrl &url) -> Result<void> {
        const bool isLocal = url.host() == u"localhost" || QHostAddress(url.host()).isLoopback();
        if (wantsToken(settings) && url.scheme() != u"https" && !isLocal)
            return fail(tr("A token is sent only over https, or to this computer."));
        return {};
    });
}

Result<void> checkPrometheusToken(const QString &address, const QString &token)
{
    const QUrl url = QUrl(address).adjusted(QUrl::StripTrailingSlash);
    Context context = contextFor(url, {});
    context.user.token = token;
    return checkAccepted(context, basePathOf(url) + u"/api/v1/query"_s, {{u"query"_s, u"1"_s}});
}

Prometheus::Prometheus(const ReadEnvironment &environment, const PrometheusSettings &settings,
                       ResourceByFramework resources)
    : m_environment(environment),
      m_address(settings.address),
      m_context(settings.context.isEmpty() ? environment.client.context().name : settings.context),
      m_resources(std::move(resources)),
      m_usable(checkPrometheusSettings(settings))
{
    if (const QRegularExpressionMatch service = matchService(settings.address); service.hasMatch()) {
        m_basePath = Resource{{}, u"services"_s, u"v1"_s}.path(service.captured(1)) + u'/' +
                     service.captured(2) + u"/proxy"_s + service.captured(3);
    } else if (m_usable) {
        const QUrl url = QUrl(settings.address).adjusted(QUrl::StripTrailingSlash);
        m_basePath = basePathOf(url);
        m_ownClient = std::make_unique<ApiClient>(contextFor(url, settings), PluginRun(), systemNow);
    }
    m_nextCheck.setSingleShot(true);
    m_nextCheck.callOnTimeout(this, &Prometheus::check);
}

std::unique_ptr<ApiCall> Prometheus::send(const QString &endpoint,
                                          const QList<std::pair<QString, QString>> &parameters,
                                          const OnAnswer &onAnswer, Author author)
{
    const auto note = [this, onAnswer, author](Result<JsonValue> answer) {
        if (answer && (*answer)["status"].text() != "success")
            answer = fail(tr("It does not answer like a Prometheus."));
        // It was set up, so it is never merely "not installed".
        if (!answer && answer.error().kind == ErrorKind::NotFound)
            answer.error().kind = ErrorKind::Invalid;
        if (author == Author::Us) {
            m_status = answer ? ReadStatus{true, m_environment.clock()} : ReadStatus{.error = answer.error()};
            emit changed();
        }
        onAnswer(answer);
    };
    if (!m_usable) {
        note(fail(m_usable.error()));
        return nullptr;
    }
    const ApiRequest request{m_basePath + u"/api/v1/"_s + endpoint,
                             parameters,
                             m_ownClient ? RequestKind::Ordinary : RequestKind::Aggregated,
                             "application/json",
                             {},
                             10s};
    return (m_ownClient ? *m_ownClient : m_environment.client)
        .send(request, {[note](const Result<ApiResponse> &response) {
                  JsonParser parser;
                  note(parseAnswer(parser, response));
              }});
}

void Prometheus::ask(const QString &endpoint, const QList<std::pair<QString, QString>> &parameters,
                     const OnAnswer &onAnswer, Author author)
{
    const auto call = m_calls.emplace(m_calls.end());
    std::unique_ptr<ApiCall> sent = send(
        endpoint, parameters,
        [this, call, onAnswer](const Result<JsonValue> &answer) {
            m_calls.erase(call);
            onAnswer(answer);
        },
        author);
    if (sent)
        *call = std::move(sent);
}

std::unique_ptr<ApiCall>
Prometheus::queryNow(const QString &expression,
                     const std::function<void(const Result<std::vector<MetricValue>> &)> &done)
{
    return send(u"query"_s, {{u"query"_s, expression}},
                [done](const Result<JsonValue> &answer) { done(answer.map(readInstantAnswer)); });
}

void Prometheus::check()
{
    ask(u"query"_s, {{u"query"_s, u"1"_s}},
        [this](const Result<JsonValue> &) { m_nextCheck.start(m_environment.pacing.configurationEvery); });
}

void Prometheus::query(const SeriesQuery &query, TimeRange range, const Done &done)
{
    const TimeGrid grid = TimeGrid::covering(range, 1min);
    const Result<QString> expression = toPromQl(query, grid.step, m_context);
    // While it is down, charts do not each wait for it: the next check tells when it is back.
    const bool isDown = m_status.error && m_status.error->kind == ErrorKind::Unreachable;
    if (!expression || isDown) {
        done(fail(expression ? *m_status.error : expression.error()));
        return;
    }
    const auto seconds = [](Duration duration) { return QString::number(duration / 1s); };
    ask(
        u"query_range"_s,
        {{u"query"_s, *expression},
         {u"start"_s, seconds(grid.startOf(1).time_since_epoch())},
         {u"end"_s, seconds(grid.startOf(grid.count).time_since_epoch())},
         {u"step"_s, seconds(grid.step)}},
        [=, this](const Result<JsonValue> &answer) {
            done(answer.map(
                [&](const JsonValue &json) { return readRangeAnswer(json, query, grid, m_resources); }));
        },
        query.expression.isEmpty() ? Author::Us : Author::Operator);
}

bool Prometheus::isAt(const QUrl &url, const QString &fromNamespace) const
{
    const auto portOf = [](const QUrl &one) { return one.port(one.scheme() == u"https" ? 443 : 80); };
    const QString path = basePathOf(url.adjusted(QUrl::StripTrailingSlash));
    const QRegularExpressionMatch service = matchService(m_address);
    if (!service.hasMatch()) {
        const QUrl ours = QUrl(m_address).adjusted(QUrl::StripTrailingSlash);
        return ours.host() == url.host() && portOf(ours) == portOf(url) && basePathOf(ours) == path;
    }
    const QStringList host = url.host().split(u'.');
    const QString port = service.captured(2).section(u':', -1);
    // A port's name cannot be compared with a number.
    const bool isOnPort = port.toInt() == 0 || port.toInt() == portOf(url);
    return host.first() == service.captured(2).section(u':', -2, -2) &&
           host.value(1, fromNamespace) == service.captured(1) && host.value(2, u"svc"_s) == u"svc" &&
           isOnPort && service.captured(3) == path;
}

void Prometheus::pause(const Error &reason, std::optional<Timestamp> /*lastContact*/)
{
    if (m_ownClient && (m_status.hasData || m_status.error))
        return;
    m_nextCheck.stop();
    m_status = {.error = reason};
}

void Prometheus::resume()
{
    m_nextCheck.start(0);
}

Source Prometheus::source() const
{
    return describeSource(
        {.name = sources::prometheus,
         .purpose = tr("Charts over time, beyond this computer's history"),
         .permission = m_ownClient ? tr("queries with this token") : tr("get services/proxy on that Service"),
         .whenDown = tr("Check its address and token in the preferences.")},
        m_status);
}

} // namespace batchscope
