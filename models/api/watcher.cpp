#include "models/api/watcher.h"

#include "models/api/jsoncodec.h"
#include "models/api/protobufcodec.h"
#include "models/support/format.h"
#include "models/support/limits.h"

namespace batchscope {

namespace {

constexpr auto protobufType = "application/vnd.kubernetes.protobuf";

} // namespace

Watcher::Watcher(const ReadEnvironment &environment, Resource resource, QString inNamespace,
                 std::unique_ptr<ObjectSink> sink)
    : m_environment(environment),
      m_resource(std::move(resource)),
      m_namespace(std::move(inNamespace)),
      m_sink(std::move(sink)),
      m_schema(protobufSchemaOf(m_resource, environment.schemas)),
      m_backoff(environment.pacing.firstRetry, environment.pacing.longestRetry)
{
    m_nextStep.setSingleShot(true);
    m_nextStep.callOnTimeout(this, &Watcher::step);
    m_proof.setSingleShot(true);
    m_proof.callOnTimeout(this, &Watcher::noteWatchProved);
}

void Watcher::pause(const Error &reason, std::optional<Timestamp> lastContact)
{
    m_call.reset();
    m_nextStep.stop();
    m_proof.stop();
    // A server that was rebuilt meanwhile would accept a watch from this version, and send nothing.
    m_version.clear();
    m_status.isCatchingUp = false;
    if (m_status.hasData && !m_status.readAt)
        m_status.readAt = lastContact;
    // Keep a Forbidden or NotFound error. A Feed relies on Forbidden to run its watchers for single
    // namespaces.
    const bool settled = m_status.error && (m_status.error->kind == ErrorKind::Forbidden ||
                                            m_status.error->kind == ErrorKind::NotFound);
    if (!settled)
        m_status.error = reason;
    emit changed();
}

void Watcher::resume()
{
    m_backoff.reset();
    const bool wasRefused = m_status.error && m_status.error->kind == ErrorKind::Forbidden;
    if (m_status.error && !wasRefused) {
        m_status.error =
            m_status.hasData
                ? std::optional(Error{ErrorKind::Unreachable, tr("Catching up with the server.")})
                : std::nullopt;
    }
    m_status.isCatchingUp = m_status.hasData;
    step();
}

void Watcher::discardData()
{
    m_sink->discard();
    m_status = {};
}

void Watcher::step()
{
    m_nextStep.stop();
    if (!m_version.isEmpty() && !m_doubtsVersion) {
        watch();
        return;
    }
    if (m_everHadData)
        emit reconnecting();
    if (!m_version.isEmpty()) {
        requestList({{u"limit"_s, u"1"_s}});
        return;
    }
    m_doubtsVersion = false;
    beginList();
    // The first page tells how long the list is. A long list then starts over, so that page is a short one.
    constexpr int shortPage = 100;
    const int pageSize = m_environment.pacing.pageSize;
    requestList({{u"limit"_s, QString::number(m_everHadData ? pageSize : std::min(pageSize, shortPage))}});
}

void Watcher::beginList()
{
    m_listed = 0;
    m_sink->beginList();
}

QByteArray Watcher::accept() const
{
    return m_schema ? QByteArray(protobufType) + ", application/json" : ApiRequest().accept;
}

bool Watcher::isProtobuf(const QByteArray &contentType) const
{
    return m_schema && contentType.startsWith(protobufType);
}

void Watcher::addListed(const JsonValue &object)
{
    constexpr qsizetype betweenReports = 2000;
    if (m_doubtsVersion)
        return;
    m_sink->addListed(object);
    // Each report costs an analysis, and whoever reads only once shows no progress.
    if (++m_listed % betweenReports != 0 || m_expected == 0 || m_status.hasData ||
        m_environment.following == Following::Once)
        return;
    m_status.loadedShare = std::min(double(m_listed) / double(m_expected), 1.0);
    emit changed();
}

void Watcher::requestList(const QList<std::pair<QString, QString>> &query)
{
    const auto onOpened = [this](const QByteArray &contentType) {
        m_gotProtobuf = isProtobuf(contentType);
        if (m_gotProtobuf)
            m_list =
                std::make_unique<ProtobufListDecoder>(*m_schema, std::bind_front(&Watcher::addListed, this));
        else
            m_list = std::make_unique<JsonListDecoder>(std::bind_front(&Watcher::addListed, this));
    };
    const auto onData = [this](std::string_view bytes) -> Result<void> {
        if (m_listed > limits::objectsPerList)
            return fail(
                tr("There are more objects than the limit of %1.").arg(formatCount(limits::objectsPerList)));
        return m_list->feed(bytes);
    };
    const auto onDone = [this, query](const Result<ApiResponse> &response) {
        Result<ListMetadata> page = response.and_then([this](const ApiResponse &) {
            return m_list ? m_list->finish()
                          : fail(ErrorKind::Unavailable, tr("The server's answer is not a list."));
        });
        if (page && query.contains(std::pair(u"continue"_s, page->continueToken)))
            page = fail(tr("The server sends the same page of the list again and again."));
        // Protobuf that came whole and cannot be read was mangled on the way, and JSON may fare better.
        if (!page && m_list && m_gotProtobuf && page.error().kind == ErrorKind::Unavailable)
            m_schema = nullptr;
        m_list.reset();
        if (m_doubtsVersion)
            compareVersions(page);
        else
            finishPage(page);
    };
    m_call =
        m_environment.client.send({.path = m_resource.path(m_namespace), .query = query, .accept = accept()},
                                  {onDone, onData, onOpened});
}

void Watcher::finishPage(const Result<ListMetadata> &page)
{
    if (!page) {
        m_sink->beginList();
        retryAfter(page.error());
        return;
    }
    if (!page->continueToken.isEmpty()) {
        // The server reads pages from etcd. A long list costs it half as much from its watch cache, but that
        // cache may lag. So the cache is tried only once, for the first list, when there is no newer data
        // that it could replace.
        constexpr int mostPages = 4;
        const int pageSize = m_environment.pacing.pageSize;
        m_expected = page->remainingItems ? m_listed + *page->remainingItems : 0;
        if (!m_everHadData && m_expected > qint64(mostPages) * pageSize &&
            std::exchange(m_mayListFromCache, false)) {
            beginList();
            requestList({{u"resourceVersion"_s, u"0"_s}});
        } else {
            requestList({{u"limit"_s, QString::number(pageSize)}, {u"continue"_s, page->continueToken}});
        }
        return;
    }

    m_sink->commitList();
    m_everHadData = true;
    m_status = {true, m_environment.clock(), std::nullopt, m_status.pollsInsteadOfWatching};
    emit changed();
    if (m_environment.following == Following::Once)
        return;

    if (m_pollsUntilWatch > 0 || page->resourceVersion.isEmpty()) {
        m_pollsUntilWatch = std::max(m_pollsUntilWatch - 1, 0);
        m_backoff.reset();
        m_nextStep.start(m_environment.pacing.listPollEvery);
        return;
    }
    m_version = page->resourceVersion;
    watch();
}

void Watcher::compareVersions(const Result<ListMetadata> &page)
{
    m_doubtsVersion = false;
    if (!page) {
        m_version.clear();
        retryAfter(page.error());
        return;
    }
    bool isNumber = false;
    const qulonglong ours = m_version.toULongLong(&isNumber);
    if (!isNumber || page->resourceVersion.toULongLong() < ours)
        m_version.clear();
    m_nextStep.start(0);
}

void Watcher::watch()
{
    const Pacing &pacing = m_environment.pacing;
    const std::chrono::seconds length =
        pacing.watchLength +
        1s * QRandomGenerator::global()->bounded(int(pacing.watchLength.count() / 2 + 1));
    const ApiRequest request{.path = m_resource.path(m_namespace),
                             .query = {{u"watch"_s, u"true"_s},
                                       {u"resourceVersion"_s, m_version},
                                       {u"allowWatchBookmarks"_s, u"true"_s},
                                       {u"timeoutSeconds"_s, QString::number(length.count())}},
                             .kind = RequestKind::Watch,
                             .accept = accept(),
                             // Some proxies hold the headers back until there is a body.
                             .answerWithin = length + pacing.probeTimeout,
                             .longestSilence = length + pacing.probeTimeout};

    const auto onOpened = [this](const QByteArray &contentType) {
        if (isProtobuf(contentType))
            m_events = std::make_unique<ProtobufWatchDecoder>(*m_schema,
                                                              std::bind_front(&Watcher::applyEvent, this));
        else
            m_events = std::make_unique<JsonWatchDecoder>(std::bind_front(&Watcher::applyEvent, this));
        m_proof.start(m_environment.pacing.watchProof);
    };
    m_watchProved = false;
    m_watchRunsUntil.setRemainingTime(Duration(length) * 9 / 10);
    m_call = m_environment.client.send(
        request, {std::bind_front(&Watcher::finishWatch, this),
                  [this](std::string_view bytes) { return m_events->feed(bytes); }, onOpened});
}

void Watcher::applyEvent(EventType type, const JsonValue &object)
{
    if (const QString version = object["metadata"]["resourceVersion"].string(); !version.isEmpty())
        m_version = version;
    if (type == EventType::Changed)
        m_sink->change(object);
    else if (type == EventType::Deleted)
        m_sink->remove(object);
    noteWatchProved();
    if (type != EventType::Bookmark)
        emit changed();
}

void Watcher::noteWatchProved()
{
    if (std::exchange(m_watchProved, true))
        return;
    m_backoff.reset();
    if (m_status.readAt || m_status.error) {
        m_status = {.hasData = true};
        emit changed();
    }
}

void Watcher::finishWatch(const Result<ApiResponse> &outcome)
{
    m_proof.stop();
    m_doubtsVersion = !outcome || !m_watchRunsUntil.hasExpired();
    const Error error =
        outcome ? Error{ErrorKind::Unreachable, tr("The server keeps closing the watch.")} : outcome.error();
    if (error.kind == ErrorKind::Forbidden || error.kind == ErrorKind::Unsupported) {
        constexpr int pollsBetweenTries = 6;
        const bool listIsFresh = m_status.readAt && !m_status.error;
        m_version.clear();
        m_pollsUntilWatch = pollsBetweenTries;
        m_status.pollsInsteadOfWatching = true;
        m_nextStep.start(listIsFresh ? m_environment.pacing.listPollEvery : 0ms);
        emit changed();
        return;
    }
    if (error.kind == ErrorKind::Unreachable && m_watchProved) {
        // The watch timed out as planned, or a proxy cut it. Nothing is lost by resuming from the last
        // version.
        m_nextStep.start(outcome ? 0ms : m_environment.pacing.firstRetry / 2);
        return;
    }

    // List again after several failures. Behind a proxy that cannot stream, the data would otherwise stay
    // stale for good.
    constexpr int failuresBeforeListing = 4;
    const bool mayResume = error.kind != ErrorKind::Expired && error.kind != ErrorKind::Invalid &&
                           error.kind != ErrorKind::NotFound && m_backoff.failures() < failuresBeforeListing;
    if (!mayResume)
        m_version.clear();
    retryAfter(error);
}

void Watcher::retryAfter(const Error &error)
{
    m_status.isCatchingUp = false;
    Duration wait = m_backoff.after(error);
    const bool isVerdict = error.kind == ErrorKind::Forbidden || error.kind == ErrorKind::NotFound;
    if (isVerdict && m_status.hasData)
        discardData();
    // A server that has just started refuses for a moment what it allowed before, so that is retried soon.
    constexpr int quickRetries = 5;
    const bool mayBeStarting = m_everHadData && m_backoff.failures() <= quickRetries;
    if ((error.kind == ErrorKind::Forbidden || error.kind == ErrorKind::Invalid) && !mayBeStarting)
        wait = m_environment.pacing.forbiddenRetry;

    if (m_status.hasData && !m_status.readAt)
        m_status.readAt = m_environment.clock();
    const bool cutOnce = error.kind == ErrorKind::Unreachable && m_listed > 0 && m_backoff.failures() == 1;
    if (m_status.hasData || m_status.error || !(m_backoff.isStillTrying(error) || cutOnce))
        m_status.error = error;
    m_nextStep.start(wait);
    emit changed();
}

} // namespace batchscope
