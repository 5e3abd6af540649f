#include "models/api/watcher.h"

#include "models/support/format.h"
#include "models/support/limits.h"

namespace batchscope {

Watcher::Watcher(const ReadEnvironment &environment, Resource resource, QString inNamespace,
                 std::unique_ptr<ObjectSink> sink)
    : m_environment(environment),
      m_resource(std::move(resource)),
      m_namespace(std::move(inNamespace)),
      m_sink(std::move(sink)),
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
    if (m_status.hasData && !m_status.readAt)
        m_status.readAt = lastContact;
    // What was refused or missing stays so; narrower watchers depend on that.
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
    if (!m_version.isEmpty()) {
        watch();
        return;
    }
    m_listed = 0;
    m_sink->beginList();
    requestPage({});
}

void Watcher::requestPage(const QString &continueToken)
{
    ApiRequest request{m_resource.path(m_namespace),
                       {{u"limit"_s, QString::number(m_environment.pacing.pageSize)}}};
    if (!continueToken.isEmpty())
        request.query.append({u"continue"_s, continueToken});

    const auto decoder = std::make_shared<ListDecoder>([this](const JsonValue &object) {
        ++m_listed;
        m_sink->addListed(object);
    });
    const auto onData = [this, decoder](std::string_view bytes) -> Result<void> {
        if (m_listed > limits::objectsPerList)
            return fail(
                tr("There are more objects than the limit of %1.").arg(formatCount(limits::objectsPerList)));
        return decoder->feed(bytes);
    };
    const auto onDone = [this, decoder, continueToken](const Result<ApiResponse> &response) {
        Result<ListMetadata> page = response.and_then([&](const ApiResponse &) { return decoder->finish(); });
        if (page && !continueToken.isEmpty() && page->continueToken == continueToken)
            page = fail(tr("The server sends the same page of the list again and again."));
        finishPage(page);
    };
    m_call = m_environment.client.send(request, {onDone, onData});
}

void Watcher::finishPage(const Result<ListMetadata> &page)
{
    if (!page) {
        m_sink->beginList();
        retryAfter(page.error());
        return;
    }
    if (!page->continueToken.isEmpty()) {
        requestPage(page->continueToken);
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
                             // Some fronts hold the headers back until there is a body.
                             .answerWithin = length + pacing.probeTimeout,
                             .longestSilence = length + pacing.probeTimeout};

    const auto decoder = std::make_shared<WatchDecoder>(std::bind_front(&Watcher::applyEvent, this));
    m_watchProved = false;
    m_call = m_environment.client.send(request,
                                       {std::bind_front(&Watcher::finishWatch, this),
                                        [decoder](std::string_view bytes) { return decoder->feed(bytes); },
                                        [this] { m_proof.start(m_environment.pacing.watchProof); }});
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
        // It ran its course, or a front cut it: nothing is lost by going on from the last version.
        m_nextStep.start(outcome ? 0ms : m_environment.pacing.firstRetry / 2);
        return;
    }

    // A watch that never works, behind a front that cannot stream, must not leave the data old for good.
    constexpr int failuresBeforeListing = 4;
    const bool mayResume = error.kind != ErrorKind::Expired && error.kind != ErrorKind::Invalid &&
                           error.kind != ErrorKind::NotFound && m_backoff.failures() < failuresBeforeListing;
    if (!mayResume)
        m_version.clear();
    retryAfter(error);
}

void Watcher::retryAfter(const Error &error)
{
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
