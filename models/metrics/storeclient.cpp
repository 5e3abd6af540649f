#include "models/metrics/storeclient.h"

#include "models/api/acceptance.h"
#include "models/api/directclient.h"
#include "models/api/origin.h"
#include "models/metrics/matchers.h"
#include "models/support/files.h"
#include "models/support/limits.h"
#include "models/support/platform/posix.h"

#include <QDir>
#include <QRegularExpression>
#include <QSslCertificate>

namespace batchscope {

namespace {

bool wantsToken(const PrometheusSettings &settings)
{
    return settings.tokenInKeychain || !settings.tokenCommand.isEmpty();
}

Result<void> checkHeaders(const QMap<QString, QString> &headers)
{
    static const QRegularExpression token(uR"(\A[A-Za-z0-9][\w.-]*\z)"_s);
    static const QRegularExpression ofSignIn(uR"(\A((proxy-)?authorization|cookie|impersonate-.*)\z)"_s);
    static const QRegularExpression ofTransport(
        uR"(\A(host|connection|upgrade|(content|transfer|accept)-(length|encoding))\z)"_s);
    for (const auto &[name, value] : headers.asKeyValueRange()) {
        // A malformed name is not quoted, since it may be a whole line with a secret in it.
        if (!token.match(name).hasMatch())
            return fail(
                tr("A header needs a name of letters, digits and hyphens, as in X-Scope-OrgID: team."));
        if (ofSignIn.match(name.toLower()).hasMatch())
            return fail(
                tr("The header %1 is refused, because the settings hold no secret. Give a token instead, "
                   "with a user name for Basic authentication.")
                    .arg(name));
        if (ofTransport.match(name.toLower()).hasMatch())
            return fail(tr("The header %1 is refused, because Batchscope sets it.").arg(name));
        if (value.isEmpty() || std::ranges::any_of(value, [](QChar one) { return one < u' '; }))
            return fail(tr("The header %1 needs a value of one line.").arg(name));
    }
    return {};
}

Result<void> checkSignIn(const PrometheusSettings &settings, const StoreAddress &address)
{
    if (address.service && (wantsToken(settings) || !settings.username.isEmpty()))
        return fail(
            tr("The API server's proxy passes no token or user name on. Give this Prometheus by its URL."));
    if (address.service && !settings.caFile.isEmpty())
        return fail(
            tr("The API server's proxy checks no certificate, so a CA file needs a Prometheus with a URL."));
    if (settings.username.contains(u':'))
        return fail(tr("A user name cannot have a colon in it. Give the password as the token."));
    if (wantsToken(settings) && address.url.scheme() != u"https" && !isOnThisComputer(address.url))
        return fail(tr("A token is sent only over https, or to this computer."));
    return {};
}

Result<QByteArray> readAuthority(const QString &caFile)
{
    if (caFile.isEmpty())
        return QByteArray();
    const QString path = caFile.startsWith(u"~/") ? QDir::homePath() + caFile.sliced(1)
                                                  : QDir(configFolder()).absoluteFilePath(caFile);
    const Result<QByteArray> pem = readFile(path, limits::credentialFileBytes);
    if (!pem)
        return fail(tr("The CA file cannot be used. %1").arg(pem.error().message));
    if (QSslCertificate::fromData(*pem).isEmpty())
        return fail(tr("The CA file %1 holds no PEM certificate.").arg(path));
    return *pem;
}

/// What was read from settings that passed every check, so that a token goes only over TLS or to loopback.
struct CheckedStore {
    StoreAddress address;
    QByteArray caPem;
};

Result<CheckedStore> checkStore(const PrometheusSettings &settings)
{
    return StoreAddress::parse(settings.address).and_then([&](const StoreAddress &address) {
        return checkSignIn(settings, address)
            .and_then([&] { return checkHeaders(settings.headers); })
            .and_then([&] { return parseMatchers(settings.selector); })
            .and_then([&](const QString &) { return readAuthority(settings.caFile); })
            .map([&](const QByteArray &caPem) { return CheckedStore{address, caPem}; });
    });
}

Context contextOfStore(const CheckedStore &store, const PrometheusSettings &settings, const QString &token)
{
    Context context = directContext(store.address.url);
    context.cluster.caPem = store.caPem;
    context.user = {.token = token, .tokenIsPasswordOf = settings.username, .maySignInWithoutTls = true};
    if (token.isEmpty() && !settings.tokenCommand.isEmpty()) {
        const QStringList shell = shellCommand(settings.tokenCommand);
        context.user.exec =
            ExecPlugin{.command = shell.first(), .args = shell.sliced(1), .printsBareToken = true};
    } else if (token.isEmpty() && settings.tokenInKeychain) {
        context.user.keychainToken = settings.keychainEntry();
    }
    return context;
}

ApiRequest storeRequest(const StoreAddress &address, const PrometheusSettings &settings,
                        const QString &endpoint, const StoreClient::Parameters &parameters)
{
    const QString root = address.service ? address.fullPath().chopped(address.path.size()) : QString();
    return {.path = address.fullPath() + u"/api/v1/"_s + endpoint,
            .query = parameters + address.parameters,
            .kind = address.service ? RequestKind::Aggregated : RequestKind::Ordinary,
            .answerWithin = 10s,
            .headers = settings.headers,
            .redirects = {.below = root + u'/'}};
}

QString quoteOfStore(const JsonValue &text, const ApiClient &client)
{
    QString quote = plainLine(client.withoutSecrets(text.string()), 300);
    return quote.endsWith(u'.') ? quote : quote + u'.';
}

QString gapIn(const JsonValue &answer, const ApiClient &client)
{
    std::vector<JsonValue> warnings = answer["warnings"].items();
    // Releases of Prometheus around 2.50 put their hints among the warnings.
    std::erase_if(warnings, [](const JsonValue &one) { return one.text().starts_with("PromQL info:"); });
    if (!warnings.empty())
        return tr("The store's answer is incomplete. It warns: %1")
            .arg(quoteOfStore(warnings.front(), client));
    return answer["isPartial"].boolean() == true
               ? tr("The store marks its answer as incomplete, as it does while a storage node is down.")
               : QString();
}

Result<StoreAnswer> readStoreAnswer(JsonParser &parser, const Result<ApiResponse> &response,
                                    const ApiClient &client)
{
    if (!response) {
        if (response.error().kind != ErrorKind::NotFound)
            return fail(response.error());
        // Turn NotFound into Invalid. The operator configured this store, so it must not show as merely "not
        // installed".
        const bool isService = client.context().cluster.isApiServer;
        return fail(isService ? response.error().message
                              : tr("%1 The address must end where /api/v1/query would follow.")
                                    .arg(response.error().message));
    }
    const JsonValue answer = parser.parse(viewOf(response->body)).value_or(JsonValue());
    if (answer["status"].text() == "success")
        return StoreAnswer{answer["data"], gapIn(answer, client)};
    if (answer["status"].text() == "error")
        return fail(tr("The store answered with an error: %1").arg(quoteOfStore(answer["error"], client)));
    return fail(tr("It does not answer like a Prometheus."));
}

} // namespace

Result<void> checkPrometheusSettings(const PrometheusSettings &settings)
{
    return checkStore(settings).map([](const CheckedStore &) {});
}

Result<void> checkPrometheusToken(const PrometheusSettings &settings, const QString &token)
{
    return checkStore(settings).and_then([&](const CheckedStore &store) {
        return checkAccepted(contextOfStore(store, settings, token),
                             storeRequest(store.address, settings, u"query"_s, {{u"query"_s, u"1"_s}}));
    });
}

StoreClient::StoreClient(ApiClient &cluster, PrometheusSettings settings, QString token)
    : m_cluster(cluster), m_settings(std::move(settings)), m_token(std::move(token)), m_usable(connect())
{
}

Result<void> StoreClient::connect()
{
    return checkStore(m_settings).map([this](const CheckedStore &store) {
        m_address = store.address;
        if (!m_address.service)
            m_ownClient = std::make_unique<ApiClient>(contextOfStore(store, m_settings, m_token), PluginRun(),
                                                      systemNow);
    });
}

void StoreClient::startOver()
{
    if (!m_usable)
        m_usable = connect();
    else if (m_ownClient)
        m_ownClient->forgetCredential();
}

std::unique_ptr<ApiCall> StoreClient::send(const QString &endpoint, const Parameters &parameters,
                                           const OnAnswer &onAnswer)
{
    if (!m_usable) {
        onAnswer(fail(m_usable.error()));
        return nullptr;
    }
    ApiClient &client = m_ownClient ? *m_ownClient : m_cluster;
    return client.send(storeRequest(m_address, m_settings, endpoint, parameters),
                       {[&client, onAnswer](const Result<ApiResponse> &response) {
                           JsonParser parser;
                           onAnswer(readStoreAnswer(parser, response, client));
                       }});
}

} // namespace batchscope
