#include "models/metrics/storeaddress.h"

#include "models/api/directclient.h"
#include "models/api/origin.h"
#include "models/api/resource.h"

#include <QRegularExpression>

namespace batchscope {

namespace {

QString pathWithoutLastSlash(const QUrl &url)
{
    const QString path = url.adjusted(QUrl::StripTrailingSlash).path(QUrl::FullyEncoded);
    return path == u"/" ? QString() : path;
}

/// How a Helm chart or an operator names the Service that answers queries.
struct StockService {
    QRegularExpression name;
    QList<qint64> ports;
    QString path;
};

const std::vector<StockService> &stockServices()
{
    const auto named = [](const QString &pattern) { return QRegularExpression(pattern); };
    static const std::vector<StockService> stock{
        {named(uR"(prometheus(?!.*-(agent|exporter|adapter|pushgateway|discovery)\b))"_s), {9090}, {}},
        {named(u"prometheus(-server)?$"_s), {80}, {}},
        {named(u"thanos-quer(y|ier)"_s), {9090, 10902}, {}},
        {named(u"vmsingle|victoria-metrics-single"_s), {8428, 8429}, {}},
        {named(u"vmselect"_s), {8481}, u"/select/0/prometheus"_s},
        {named(u"(mimir|cortex).*-query-frontend$"_s), {8080}, u"/prometheus"_s}};
    return stock;
}

} // namespace

Result<StoreAddress> StoreAddress::parse(const QString &text)
{
    const QString place = text.trimmed().section(u'?', 0, 0);
    if (place.contains(u"://")) {
        return parseDirectUrl(text).map([](const QUrl &url) {
            return StoreAddress{
                .url = url, .path = pathWithoutLastSlash(url), .parameters = parametersOf(url)};
        });
    }
    static const QRegularExpression form(
        uR"(\A([a-z0-9-]+)/(https:)?([a-z0-9-]+):([a-z0-9-]+)((?:/[\w-][\w.:-]*)*)/?\z)"_s);
    const QRegularExpressionMatch match = form.match(place);
    if (!match.hasMatch())
        return fail(
            tr("The Prometheus address must be a URL, or a Service as in monitoring/prometheus:9090."));
    QUrl query;
    query.setQuery(text.trimmed().section(u'?', 1));
    return StoreAddress{.service = Service{match.captured(1), match.captured(3), match.captured(4),
                                           !match.captured(2).isEmpty()},
                        .path = match.captured(5),
                        .parameters = parametersOf(query)};
}

QString StoreAddress::fullPath() const
{
    if (!service)
        return path;
    return u"%1/%2%3:%4/proxy%5"_s.arg(Resource{{}, u"services"_s, u"v1"_s}.path(service->namespaceName),
                                       service->usesTls ? u"https:"_s : QString(), service->name,
                                       service->port, path);
}

bool StoreAddress::isAt(const QUrl &other, const QString &fromNamespace) const
{
    if (path != pathWithoutLastSlash(other))
        return false;
    if (!service)
        return url.host() == other.host() && effectivePort(url) == effectivePort(other);
    const QStringList host = other.host().split(u'.');
    // A port's name cannot be compared with a number.
    const bool isOnPort = service->port.toInt() == 0 || service->port.toInt() == effectivePort(other);
    return host.first() == service->name && host.value(1, fromNamespace) == service->namespaceName &&
           host.value(2, u"svc"_s) == u"svc" && isOnPort;
}

QString storeAddressOf(const JsonValue &service)
{
    const QString name = service["metadata"]["name"].string();
    for (const JsonValue &offered : service["spec"]["ports"].items()) {
        const qint64 port = offered["port"].integer().value_or(0);
        for (const StockService &stock : stockServices()) {
            if (stock.ports.contains(port) && stock.name.match(name).hasMatch())
                return u"%1/%2:%3%4"_s.arg(service["metadata"]["namespace"].string(), name,
                                           QString::number(port), stock.path);
        }
    }
    return {};
}

} // namespace batchscope
