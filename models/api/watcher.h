#pragma once

#include "models/api/apiclient.h"
#include "models/api/backoff.h"
#include "models/api/codec.h"
#include "models/api/pacing.h"
#include "models/api/protobufschema.h"
#include "models/api/resource.h"
#include "models/support/json.h"

#include <QDeadlineTimer>

namespace batchscope {

/// Objects that did not look as their kind should.
struct ShapeProblems {
    qsizetype leftOut = 0; ///< Objects that were dropped, since they could not be identified.
    qsizetype kept = 0;    ///< Objects that are shown, with their unreadable fields as unknown.
    QString example;
};

/// Where a watcher puts the objects of one resource, in one namespace or in all.
class ObjectSink
{
public:
    virtual ~ObjectSink() = default;

    /// A list fills a side buffer and is swapped in whole, so nobody sees half of it.
    virtual void beginList() = 0;
    virtual void addListed(const JsonValue &object) = 0;
    virtual void commitList() = 0;

    virtual void change(const JsonValue &object) = 0;
    virtual void remove(const JsonValue &object) = 0;

    /// Drops the objects without treating them as deleted from the cluster.
    virtual void discard() = 0;

    virtual ShapeProblems problems() const = 0;
};

/// How one reader of the API is doing.
struct ReadStatus {
    bool hasData = false;
    /// When the data was last known to be current. Empty while a watch keeps it current.
    std::optional<Timestamp> readAt;
    /// Why the data is missing or stale. Empty while the reader is loading or healthy.
    std::optional<Error> error;
    bool pollsInsteadOfWatching = false;
    /// How much of a long first list has arrived, from 0 to 1. Empty unless the server tells the list's
    /// length.
    std::optional<double> loadedShare;
    bool isCatchingUp = false; ///< Its data is from before an outage, and a new list is on its way.
};

/// What the readers of one context share. It must outlive them.
struct ReadEnvironment {
    ApiClient &client;
    Pacing pacing;
    Clock clock; ///< The server's time.
    Following following = Following::Continuously;
    ProtobufSchemas schemas; ///< A kind that has none is read as JSON.
};

/// Keeps a sink equal to a collection on the server: lists it, then watches from the list's
/// version, or polls where it may not watch. Starts paused.
class Watcher : public QObject
{
    Q_OBJECT

public:
    Watcher(const ReadEnvironment &environment, Resource resource, QString inNamespace,
            std::unique_ptr<ObjectSink> sink);

    /// Sends nothing more until `resume`, which lists again. `lastContact` is when the server last answered
    /// at all.
    void pause(const Error &reason, std::optional<Timestamp> lastContact);
    void resume();

    const ReadStatus &status() const { return m_status; }
    ShapeProblems problems() const { return m_sink->problems(); }
    const QString &inNamespace() const { return m_namespace; }
    /// Takes this watcher's objects out of the sink.
    void discardData();

signals:
    /// The data or the status changed. A receiver must not destroy the watcher in the call.
    void changed();
    /// The watcher is about to resume after a break, during which another cluster may have taken over the
    /// address.
    void reconnecting();

private:
    void step();
    void beginList();
    void requestList(const QList<std::pair<QString, QString>> &query);
    void addListed(const JsonValue &object);
    QByteArray accept() const;
    bool isProtobuf(const QByteArray &contentType) const;
    void finishPage(const Result<ListMetadata> &page);
    void compareVersions(const Result<ListMetadata> &page);
    void watch();
    void applyEvent(EventType type, const JsonValue &object);
    void noteWatchProved();
    void finishWatch(const Result<ApiResponse> &outcome);
    void retryAfter(const Error &error);

    const ReadEnvironment &m_environment;
    Resource m_resource;
    QString m_namespace;
    std::unique_ptr<ObjectSink> m_sink;

    ReadStatus m_status;
    QString m_version; ///< Where a watch would start. Empty when the next step is a list.
    /// The last watch broke off, so the next step asks whether the server has reached `m_version`.
    bool m_doubtsVersion = false;
    QDeadlineTimer m_watchRunsUntil;
    qsizetype m_listed = 0;
    qint64 m_expected = 0;
    bool m_mayListFromCache = true;
    const ProtobufSchema *m_schema; ///< Null while the watcher reads JSON.
    std::unique_ptr<ListDecoder> m_list;
    std::unique_ptr<WatchDecoder> m_events;
    bool m_gotProtobuf = false;
    int m_pollsUntilWatch = 0;
    bool m_watchProved = false;
    bool m_everHadData = false;
    Backoff m_backoff;
    QTimer m_nextStep;
    QTimer m_proof;
    std::unique_ptr<ApiCall> m_call;
};

} // namespace batchscope
