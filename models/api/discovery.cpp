#include "models/api/discovery.h"

#include "models/support/json.h"

namespace batchscope {
namespace {

constexpr auto aggregatedOrPlain =
    "application/json;g=apidiscovery.k8s.io;v=v2;as=APIGroupDiscoveryList,"
    "application/json;g=apidiscovery.k8s.io;v=v2beta1;as=APIGroupDiscoveryList,"
    "application/json";

Discovery::Group decodeAggregated(const QString &name, const JsonValue &item)
{
    Discovery::Group group;
    for (const JsonValue &served : item["versions"].items()) {
        const QString version = served["version"].string();
        group.versions.append(version);
        if (served["freshness"].text() == "Stale")
            group.problem = Error{ErrorKind::Unavailable, tr("Discovery of %1/%2 fails.").arg(name, version)};
        for (const JsonValue &resource : served["resources"].items())
            group.resources.push_back({name, resource["resource"].string(), version,
                                       resource["scope"].text() != "Cluster",
                                       resource["responseKind"]["kind"].string()});
    }
    return group;
}

} // namespace

Result<Resource> Discovery::find(const QString &group, const QString &plural,
                                 const QStringList &preferred) const
{
    if (const auto known = groups.find(group); known != groups.end()) {
        for (const QString &version : preferred + known->second.versions) {
            for (const Resource &resource : known->second.resources) {
                if (resource.plural == plural && resource.version == version)
                    return resource;
            }
        }
        if (known->second.problem)
            return fail(*known->second.problem);
    }
    return fail(ErrorKind::NotFound, tr("It is not installed."));
}

DiscoveryReader::DiscoveryReader(ApiClient &client, QSet<QString> groups)
    : m_client(client), m_groups(std::move(groups))
{
}

void DiscoveryReader::addGroup(const QString &group)
{
    m_groups.insert(group);
    m_etag.clear();
}

void DiscoveryReader::read(Done done)
{
    cancel();
    m_done = std::move(done);
    const auto onDone = [this](const Result<ApiResponse> &response) {
        if (!response)
            m_done(fail(response.error()));
        else if (response->notModified)
            m_done(m_found);
        else
            readGroups(*response);
    };
    m_calls.push_back(
        m_client.send({.path = u"/apis"_s, .accept = aggregatedOrPlain, .ifNoneMatch = m_etag}, {onDone}));
}

void DiscoveryReader::readGroups(const ApiResponse &response)
{
    JsonParser parser;
    const JsonValue list = parser.parse(viewOf(response.body)).value_or(JsonValue());
    const bool aggregated = list["kind"].text() == "APIGroupDiscoveryList";
    if (!aggregated && list["kind"].text() != "APIGroupList" && !list["groups"].exists()) {
        m_done(fail(tr("%1 does not answer like a Kubernetes API server.")
                        .arg(m_client.context().cluster.server.toString())));
        return;
    }

    m_found = {};
    m_unanswered = 0;
    // Only the aggregated document changes when a kind joins a group that is already there.
    m_etag = aggregated ? response.etag : QByteArray();
    for (const JsonValue &item : list[aggregated ? "items" : "groups"].items()) {
        const QString name = (aggregated ? item["metadata"] : item)["name"].string();
        if (!m_groups.contains(name))
            continue;
        if (aggregated) {
            m_found.groups[name] = decodeAggregated(name, item);
            continue;
        }
        for (const JsonValue &version : item["versions"].items())
            readVersion(name, version["version"].string());
    }
    if (m_unanswered == 0)
        finish();
}

void DiscoveryReader::readVersion(const QString &group, const QString &version)
{
    m_found.groups[group].versions.append(version);
    ++m_unanswered;
    const auto onDone = [this, group, version](const Result<ApiResponse> &response) {
        Discovery::Group &found = m_found.groups[group];
        JsonParser parser;
        const Result<JsonValue> list =
            response.and_then([&](const ApiResponse &answer) { return parser.parse(viewOf(answer.body)); });
        if (!list && list.error().kind != ErrorKind::NotFound) {
            found.problem =
                Error{ErrorKind::Unavailable,
                      tr("Discovery of %1/%2 fails. %3").arg(group, version, list.error().message)};
        }
        for (const JsonValue &resource : list.value_or(JsonValue())["resources"].items())
            found.resources.push_back({group, resource["name"].string(), version,
                                       resource["namespaced"].boolean().value_or(true),
                                       resource["kind"].string()});
        if (--m_unanswered == 0)
            finish();
    };
    const QString path = u"/apis/"_s + encodeSegment(group) + u'/' + encodeSegment(version);
    m_calls.push_back(
        m_client.send({.path = path, .kind = RequestKind::Aggregated, .answerWithin = 8s}, {onDone}));
}

void DiscoveryReader::finish()
{
    // Answers come in any order, and an unchanged cluster must compare equal.
    for (auto &[name, group] : m_found.groups)
        std::ranges::stable_sort(group.resources, {}, &Resource::version);
    m_done(m_found);
}

} // namespace batchscope
