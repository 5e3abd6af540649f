#include "models/demo/objectapi.h"

#include "models/support/clock.h"

#include <QDeadlineTimer>
#include <QJsonArray>
#include <QJsonDocument>

#include <httplib.h>

namespace batchscope {
namespace {

// httplib compresses plain application/json, which would hold a watch's events back.
constexpr auto contentType = "application/json; charset=utf-8";
constexpr size_t keptEvents = 20'000;

QByteArray compactJson(const QJsonObject &object)
{
    return QJsonDocument(object).toJson(QJsonDocument::Compact);
}

QByteArray statusJson(int code, const QString &message)
{
    return compactJson({{u"kind"_s, u"Status"_s}, {u"code"_s, code}, {u"message"_s, message}});
}

QByteArray eventLine(const char *type, const QByteArray &object)
{
    return R"({"type":")" + QByteArray(type) + R"(","object":)" + object + "}\n";
}

QByteArray withVersion(QJsonObject object, qint64 version)
{
    QJsonObject metadata = object.value(u"metadata").toObject();
    metadata.insert(u"resourceVersion", QString::number(version));
    object.insert(u"metadata", metadata);
    return compactJson(object);
}

std::string keyOf(const QString &namespaceName, const QString &name)
{
    return QString(namespaceName + u'/' + name).toStdString();
}

qint64 numberParameter(const httplib::Request &request, const char *name)
{
    return QByteArray::fromStdString(request.get_param_value(name)).toLongLong();
}

} // namespace

ObjectApi::Collection &ObjectApi::collectionOf(const Resource &resource)
{
    return m_collections.try_emplace(resource.path(), Collection{resource}).first->second;
}

void ObjectApi::install(const Resource &resource)
{
    const std::scoped_lock lock(m_mutex);
    collectionOf(resource);
}

void ObjectApi::put(const Resource &resource, QJsonObject object)
{
    const QJsonValue metadata = object.value(u"metadata");
    const std::string key = keyOf(metadata[u"namespace"].toString(), metadata[u"name"].toString());
    const std::scoped_lock lock(m_mutex);
    Collection &collection = collectionOf(resource);
    const auto [stored, isNew] =
        collection.objects.insert_or_assign(key, withVersion(std::move(object), ++m_version));
    record(collection, key, isNew ? "ADDED" : "MODIFIED", stored->second);
}

void ObjectApi::remove(const Resource &resource, const QString &namespaceName, const QString &name)
{
    const std::scoped_lock lock(m_mutex);
    Collection &collection = collectionOf(resource);
    if (const auto gone = collection.objects.extract(keyOf(namespaceName, name)))
        record(collection, gone.key(), "DELETED",
               withVersion(QJsonDocument::fromJson(gone.mapped()).object(), ++m_version));
}

void ObjectApi::record(const Collection &collection, const std::string &key, const char *type,
                       const QByteArray &object)
{
    m_events.push_back({m_version, &collection, key, eventLine(type, object)});
    if (m_events.size() > keptEvents) {
        m_oldestVersion = m_events.front().version;
        m_events.pop_front();
    }
    m_changed.notify_all();
}

void ObjectApi::endWatches()
{
    const std::scoped_lock lock(m_mutex);
    ++m_watchGeneration;
    m_changed.notify_all();
}

void ObjectApi::compact()
{
    const std::scoped_lock lock(m_mutex);
    m_events.clear();
    m_oldestVersion = m_version;
}

void ObjectApi::serve(const std::string &path, const httplib::Request &request, httplib::Response &response)
{
    QStringList segments = QString::fromStdString(path).split(u'/', Qt::SkipEmptyParts);
    const qsizetype versionEnd = segments.value(0) == u"api" ? 2 : 3;
    QString namespaceName;
    if (segments.size() > versionEnd + 2 && segments[versionEnd] == u"namespaces") {
        namespaceName = segments[versionEnd + 1];
        segments.remove(versionEnd, 2);
    }
    const QString name = segments.size() > versionEnd + 1 ? segments.takeLast() : QString();
    const std::string keyPrefix = namespaceName.isEmpty() ? std::string() : keyOf(namespaceName, {});

    const std::scoped_lock lock(m_mutex);
    QByteArray body;
    if (const auto found = m_collections.find(u'/' + segments.join(u'/')); found == m_collections.end()) {
        if (const QJsonObject document = discovery(segments); !document.isEmpty())
            body = compactJson(document);
    } else if (!name.isEmpty()) {
        if (const auto object = found->second.objects.find(keyOf(namespaceName, name));
            object != found->second.objects.end())
            body = object->second;
    } else if (request.has_param("watch")) {
        watch(found->second, keyPrefix, request, response);
        return;
    } else {
        body = list(found->second, keyPrefix, request);
    }

    constexpr int notFound = 404;
    if (body.isEmpty()) {
        response.status = notFound;
        body = statusJson(notFound, u"the server could not find the requested resource"_s);
    }
    response.set_content(body.toStdString(), contentType);
}

QJsonObject ObjectApi::discovery(const QStringList &segments) const
{
    if (segments == QStringList{u"version"_s})
        return {{u"gitVersion"_s, u"v1.34.0-simulated"_s}};

    QMap<QString, QJsonArray> versionsByGroup;
    QJsonArray resources;
    for (const auto &[path, collection] : m_collections) {
        const Resource &resource = collection.resource;
        const QJsonObject version{{u"version"_s, resource.version}};
        if (!resource.group.isEmpty() && !versionsByGroup[resource.group].contains(version))
            versionsByGroup[resource.group].append(version);
        if (segments == QStringList{u"apis"_s, resource.group, resource.version})
            resources.append(
                QJsonObject{{u"name"_s, resource.plural}, {u"namespaced"_s, resource.namespaced}});
    }
    if (segments != QStringList{u"apis"_s})
        return resources.isEmpty() ? QJsonObject() : QJsonObject{{u"resources"_s, resources}};

    QJsonArray groups;
    for (const auto &[group, versions] : versionsByGroup.asKeyValueRange())
        groups.append(QJsonObject{{u"name"_s, group}, {u"versions"_s, versions}});
    return {{u"kind"_s, u"APIGroupList"_s}, {u"groups"_s, groups}};
}

QByteArray ObjectApi::list(const Collection &collection, const std::string &keyPrefix,
                           const httplib::Request &request) const
{
    // Later pages show later objects, but carry the first page's version, so the watch makes up for it.
    const QString token = QString::fromStdString(request.get_param_value("continue"));
    const QString version = token.isEmpty() ? QString::number(m_version) : token.section(u':', 0, 0);
    const qint64 limit = numberParameter(request, "limit");

    QByteArrayList items;
    QJsonObject metadata{{u"resourceVersion"_s, version}};
    auto object =
        collection.objects.lower_bound(token.isEmpty() ? keyPrefix : token.section(u':', 1).toStdString());
    for (; object != collection.objects.end() && object->first.starts_with(keyPrefix); ++object) {
        if (limit > 0 && items.size() == limit) {
            metadata.insert(u"continue", QString(version + u':' + QString::fromStdString(object->first)));
            break;
        }
        items.append(object->second);
    }
    return R"({"metadata":)" + compactJson(metadata) + R"(,"items":[)" + items.join(',') + "]}";
}

void ObjectApi::watch(const Collection &collection, const std::string &keyPrefix,
                      const httplib::Request &request, httplib::Response &response)
{
    const QDeadlineTimer deadline(1s * numberParameter(request, "timeoutSeconds"));
    const auto sendMore = [this, &collection, keyPrefix, deadline, generation = m_watchGeneration,
                           sent = numberParameter(request, "resourceVersion")](
                              size_t, httplib::DataSink &sink) mutable {
        QByteArray lines;
        bool ends = true;
        {
            std::unique_lock lock(m_mutex);
            m_changed.wait_for(lock, 200ms,
                               [&] { return m_version > sent || generation != m_watchGeneration; });
            constexpr int gone = 410;
            if (sent < m_oldestVersion) {
                lines = eventLine("ERROR", statusJson(gone, u"too old resource version"_s));
            } else if (generation == m_watchGeneration) {
                for (auto event = std::ranges::upper_bound(m_events, sent, {}, &Event::version);
                     event != m_events.end(); ++event) {
                    if (event->collection == &collection && event->key.starts_with(keyPrefix))
                        lines += event->line;
                }
                sent = m_version;
                ends = deadline.hasExpired();
                if (ends)
                    lines += eventLine("BOOKMARK", withVersion({}, sent));
            }
        }
        if (!sink.is_writable() || (!lines.isEmpty() && !sink.write(lines.constData(), size_t(lines.size()))))
            return false;
        if (ends)
            sink.done();
        return true;
    };
    response.set_chunked_content_provider(contentType, sendMore);
}

} // namespace batchscope
