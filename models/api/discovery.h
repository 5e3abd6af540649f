#pragma once

#include "models/api/apiclient.h"
#include "models/api/resource.h"

#include <QHash>
#include <QSet>

#include <map>

namespace batchscope {

/// What the server offers, in the groups that we asked about.
struct Discovery {
    struct Group {
        QStringList versions;            ///< Preferred first.
        std::vector<Resource> resources; ///< The resources of the versions that answered.
        std::optional<Error> problem;    ///< Why a version could not be read. Empty if all could.

        bool operator==(const Group &) const = default;
    };
    std::map<QString, Group> groups;

    /// Finds a resource in the first version that serves it, trying `preferred` before the server's own
    /// order. The kinds of a group need not share a version. NotFound means that the resource is not
    /// installed, and any other error means that we cannot tell.
    Result<Resource> find(const QString &group, const QString &plural,
                          const QStringList &preferred = {}) const;

    bool operator==(const Discovery &) const = default;
};

/// Reads discovery: in one request where the server can aggregate it, else version by version.
class DiscoveryReader
{
public:
    using Done = std::function<void(const Result<Discovery> &)>;

    DiscoveryReader(ApiClient &client, QSet<QString> groups);

    void read(Done done);
    void addGroup(const QString &group);
    void cancel() { m_calls.clear(); }

private:
    void readGroups(const ApiResponse &response);
    void readVersion(const QString &group, const QString &version);
    void finish();

    ApiClient &m_client;
    QSet<QString> m_groups;
    Done m_done;
    Discovery m_found;
    QByteArray m_etag;
    std::vector<std::unique_ptr<ApiCall>> m_calls;
    int m_unanswered = 0;
};

} // namespace batchscope
