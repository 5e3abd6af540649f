#include "models/analysis/contextlabel.h"

#include "models/support/format.h"

#include <QRegularExpression>

#include <algorithm>

namespace batchscope {

ContextLabel ContextLabel::of(const QString &name, const Cluster &cluster, const ContextSettings &settings,
                              bool isDemo)
{
    constexpr int https = 443;
    QUrl server = cluster.server.adjusted(QUrl::StripTrailingSlash);
    server.setPort(server.port(https));
    const QString address = server.host().isEmpty() ? QString()
                                                    : server.toString() + u' ' + cluster.tlsServerName +
                                                          u' ' + cluster.proxy.host();
    return {name, isDemo, cluster.insecure, settings.alias, settings.colour, address, settings.groups};
}

QString ContextLabel::shortName() const
{
    static const QRegularExpression madeUp(
        uR"(\A(?|arn:[\w-]+:eks:([\w-]+):\d+:cluster/(.+)|gke_[^_]+_([^_]+)_(.+))\z)"_s);
    if (!alias.isEmpty())
        return plainLine(alias);
    const QRegularExpressionMatch match = madeUp.match(name);
    return plainLine(match.hasMatch() ? tr("%1 (%2)").arg(match.captured(2), match.captured(1)) : name);
}

bool isOneCluster(const ContextLabel &one, const QString &oneId, const ContextLabel &other,
                  const QString &otherId)
{
    if (!oneId.isEmpty() && !otherId.isEmpty())
        return oneId == otherId;
    return !one.address.isEmpty() && one.address == other.address;
}

ContextLabel labelOfAll(const std::vector<ContextLabel> &contexts)
{
    if (contexts.size() == 1)
        return contexts.front();
    QStringList names;
    std::ranges::transform(contexts, std::back_inserter(names), &ContextLabel::name);
    names.sort();
    return {.name = names.join(u", "),
            .isDemo = std::ranges::any_of(contexts, &ContextLabel::isDemo),
            .alias = countOf(std::ssize(contexts), "cluster", "clusters")};
}

} // namespace batchscope
