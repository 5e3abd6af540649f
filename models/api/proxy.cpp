#include "models/api/proxy.h"

#include "models/api/origin.h"

#include <QHostAddress>

namespace batchscope {
namespace {

QString variable(const QProcessEnvironment &environment, const QString &name)
{
    const QString value = environment.value(name);
    return value.isEmpty() ? environment.value(name.toLower()) : value;
}

bool exempts(const QString &entry, const QUrl &server)
{
    const QHostAddress address(server.host());
    if (entry == u"*")
        return true;
    if (entry.contains(u'/'))
        return !address.isNull() && address.isInSubnet(QHostAddress::parseSubnet(entry));

    QString host = entry;
    if (QHostAddress(entry).isNull() && entry.contains(u':')) {
        if (entry.section(u':', -1).toInt() != effectivePort(server))
            return false;
        host = entry.section(u':', 0, -2).remove(u'[').remove(u']');
    }
    if (!address.isNull())
        return address == QHostAddress(host);
    // "example.com" covers itself and what is below it; ".example.com" only what is below.
    if (host.startsWith(u"*."))
        host.remove(0, 1);
    return host.startsWith(u'.') ? server.host().endsWith(host)
                                 : server.host() == host || server.host().endsWith(u'.' + host);
}

QString proxyFromEnvironment(const QUrl &server, const QProcessEnvironment &environment)
{
    if (isOnThisComputer(server))
        return {};
    for (const QString &entry : variable(environment, u"NO_PROXY"_s).toLower().split(u',')) {
        if (!entry.trimmed().isEmpty() && exempts(entry.trimmed(), server))
            return {};
    }
    const QString value =
        variable(environment, server.scheme() == u"https" ? u"HTTPS_PROXY"_s : u"HTTP_PROXY"_s);
    return value.isEmpty() || value.contains(u"://") ? value : u"http://"_s + value;
}

} // namespace

Result<QNetworkProxy> chooseProxy(const Cluster &cluster, const QProcessEnvironment &environment)
{
    QUrl url = cluster.proxy;
    if (url.isEmpty()) {
        const QString value = proxyFromEnvironment(cluster.server, environment);
        if (value.isEmpty())
            return QNetworkProxy(QNetworkProxy::NoProxy);
        url = QUrl(value);
    }

    const bool isSocks = url.scheme() == u"socks5" || url.scheme() == u"socks5h";
    if (url.host().isEmpty())
        return fail(tr("The proxy in HTTPS_PROXY or HTTP_PROXY is not a URL."));
    if (!isSocks && url.scheme() != u"http") {
        return fail(
            tr("The proxy %1 is reached by %2, which is not supported. Use an http:// or socks5:// proxy.")
                .arg(url.host(), url.scheme()));
    }
    return QNetworkProxy(isSocks ? QNetworkProxy::Socks5Proxy : QNetworkProxy::HttpProxy, url.host(),
                         quint16(url.port(isSocks ? 1080 : 80)), url.userName(), url.password());
}

} // namespace batchscope
