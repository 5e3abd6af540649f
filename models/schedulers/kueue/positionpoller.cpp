#include "models/schedulers/kueue/positionpoller.h"

#include "models/schedulers/kueue/kueuenames.h"
#include "models/support/limits.h"

namespace batchscope::kueue {

/// One reading of every queue.
struct PositionPoller::Round {
    QStringList queues;                              ///< The ClusterQueue that each request is about.
    QHash<std::pair<QString, QString>, Uid> waiting; ///< By namespace and name, since an item has no UID.
    QHash<QString, std::vector<ReportedPlace>> lines;
    Timestamp startedAt;
    std::optional<Error> failure;

    /// Takes in the response to one request. Returns whether to send the remaining requests.
    bool add(size_t request, const Result<ApiResponse> &response)
    {
        JsonParser parser;
        const Result<JsonValue> summary = parseAnswer(parser, response);
        // Kueue does not know a queue that has just been made or deleted.
        if (!summary && summary.error().kind != ErrorKind::NotFound)
            failure = summary.error();
        std::vector<ReportedPlace> &line = lines[queues.at(qsizetype(request))];
        for (const JsonValue &item : summary.value_or(JsonValue())["items"].items()) {
            const JsonValue metadata = item["metadata"];
            const qint64 index = item["positionInClusterQueue"].integer().value_or(-1);
            if (index >= 0 && index < limits::objectsPerList)
                line.push_back({index + 1,
                                waiting.value({metadata["namespace"].string(), metadata["name"].string()}),
                                startedAt});
        }
        std::ranges::sort(line, {}, &ReportedPlace::position);
        return !failure;
    }
};

PositionPoller::PositionPoller(const ReadEnvironment &environment, const Snapshot &snapshot,
                               SchedulerState &state)
    : Poller(environment,
             {.name = info.positionSource,
              .purpose = tr("Kueue's own order of waiting jobs"),
              .permission = tr("get clusterqueues/pendingworkloads and localqueues/pendingworkloads in %1")
                                .arg(visibilityGroup),
              .whenDown =
                  tr("Check Kueue's pod, which serves that API. Positions go by priority and age meanwhile."),
              .optional = true},
             environment.pacing.configurationEvery),
      m_snapshot(snapshot),
      m_state(state)
{
}

void PositionPoller::locate(const Result<Discovery> &discovery)
{
    const Result<QString> version = discovery.and_then([](const Discovery &found) -> Result<QString> {
        const auto group = found.groups.find(visibilityGroup);
        if (group == found.groups.end() || group->second.versions.isEmpty())
            return fail(ErrorKind::NotFound, tr("Kueue's visibility API is not installed."));
        return group->second.versions.contains(u"v1beta2") ? u"v1beta2"_s : group->second.versions.first();
    });
    if (m_version && *m_version == version)
        return;
    m_version = version;
    readAgain();
}

bool PositionPoller::areQueuesLoaded() const
{
    return m_snapshot.source(info.entrySource).state != SourceState::Loading &&
           m_snapshot.source(info.localQueueSource).state != SourceState::Loading;
}

void PositionPoller::noteSources()
{
    if (!m_awaitsQueues || !areQueuesLoaded())
        return;
    m_awaitsQueues = false;
    readAgain();
}

std::vector<ApiRequest> PositionPoller::plan(Round &round, const QString &version) const
{
    // A role for some namespaces may ask only about their LocalQueues.
    const bool isClusterWide = m_snapshot.source(info.entrySource).coverage == Coverage::All;
    QSet<std::pair<QString, QString>> named;
    for (const auto &entry : m_state.entries.records()) {
        if (!entry->waitsInLine())
            continue;
        round.waiting.insert({entry->namespaceName, entry->name}, entry->uid);
        named.insert({entry->namespaceName, entry->queueName});
    }
    QMap<QString, QString> queueByPath;
    for (const auto &local : m_state.localQueues.records()) {
        if (!named.contains({local->namespaceName, local->name}) || local->parent.isEmpty())
            continue;
        const Resource queues{visibilityGroup, isClusterWide ? u"clusterqueues"_s : u"localqueues"_s,
                              version};
        const QString path = isClusterWide
                                 ? queues.path() + u'/' + encodeSegment(local->parent)
                                 : queues.path(local->namespaceName) + u'/' + encodeSegment(local->name);
        queueByPath.insert(path + u"/pendingworkloads"_s, local->parent);
    }
    round.queues = queueByPath.values();
    std::vector<ApiRequest> requests;
    for (const QString &path : queueByPath.keys()) {
        requests.push_back({.path = path,
                            .query = {{u"limit"_s, QString::number(limits::positionsRead)}},
                            .kind = RequestKind::Aggregated,
                            .answerWithin = 5s});
    }
    return requests;
}

void PositionPoller::read()
{
    if (!m_version)
        return;
    if (!*m_version) {
        finishReading(fail(m_version->error()));
        return;
    }
    m_awaitsQueues = !areQueuesLoaded();
    if (m_awaitsQueues)
        return;

    const auto round = std::make_shared<Round>(Round{.startedAt = environment().clock()});
    std::vector<ApiRequest> requests = plan(*round, **m_version);
    m_gets = std::make_unique<PacedGets>(environment().client, std::move(requests),
                                         environment().pacing.betweenScrapes / 25,
                                         std::bind_front(&Round::add, round), [this, round] {
                                             if (round->failure) {
                                                 finishReading(fail(*round->failure));
                                                 return;
                                             }
                                             m_state.reportedLines = std::move(round->lines);
                                             round->waiting.clear();
                                             finishReading({});
                                         });
}

bool PositionPoller::discardAfter(const Error & /*error*/)
{
    m_state.reportedLines.clear();
    return true;
}

Source PositionPoller::source() const
{
    // Positions are known without it, so no trouble of this API counts as a failure.
    Source source = Poller::source();
    source.notSetUp = !source.isCurrent();
    return source;
}

} // namespace batchscope::kueue
