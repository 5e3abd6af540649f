#pragma once

#include "models/api/resource.h"
#include "models/support/httpserver.h"

#include <QJsonObject>

#include <condition_variable>
#include <deque>
#include <map>
#include <mutex>

namespace batchscope {

/// The read side of the Kubernetes API over objects in memory: discovery, get, paged lists and watches.
/// Safe on any thread.
class ObjectApi
{
public:
    /// Adds or replaces the object, and installs its resource if need be.
    void put(const Resource &resource, QJsonObject object);
    void remove(const Resource &resource, const QString &namespaceName, const QString &name);
    void install(const Resource &resource);

    /// Ends the open watches, as a restarting server does.
    void endWatches();
    /// Forgets the events so far, so that a watch from before them gets 410.
    void compact();

    /// `path` is the request's path, without any prefix.
    void serve(const std::string &path, const httplib::Request &request, httplib::Response &response);

private:
    struct Collection {
        Resource resource;
        std::map<std::string, QByteArray> objects; ///< By "namespace/name".
    };
    struct Event {
        qint64 version;
        const Collection *collection;
        std::string key;
        QByteArray line;
    };

    Collection &collectionOf(const Resource &resource);
    void record(const Collection &collection, const std::string &key, const char *type,
                const QByteArray &object);
    QJsonObject discovery(const QStringList &segments) const;
    QByteArray list(const Collection &collection, const std::string &keyPrefix,
                    const httplib::Request &request) const;
    void watch(const Collection &collection, const std::string &keyPrefix, const httplib::Request &request,
               httplib::Response &response);

    std::mutex m_mutex;
    std::condition_variable m_changed;
    std::map<QString, Collection> m_collections; ///< By path.
    std::deque<Event> m_events;
    qint64 m_version = 1;
    qint64 m_oldestVersion = 1;
    int m_watchGeneration = 0;
};

} // namespace batchscope
