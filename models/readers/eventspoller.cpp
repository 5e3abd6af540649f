#include "models/readers/eventspoller.h"

#include "models/support/limits.h"

namespace batchscope {
namespace {

enum class EventsOf { Anyone, Karpenter };

ApiRequest requestForEvents(const QString &inNamespace, EventsOf of)
{
    // A selector cannot list the reasons that are wanted, so it leaves out the commonest of the others.
    static const QString selector = [] {
        QStringList terms;
        for (const QString &reason :
             u"Scheduled Pulling Pulled Created Started Killing BackOff Failed Unhealthy FailedScheduling "
             u"Unschedulable "
             "SuccessfulCreate SuccessfulCreatePod SuccessfulCreateService SuccessfulDelete Completed "
             "Suspended Resumed "
             "CreatedWorkload FinishedWorkload Pending QuotaReserved Admitted PodGroupPending"_s.split(u' '))
            terms.append(u"reason!="_s + reason);
        return terms.join(u',');
    }();
    // Karpenter's FailedScheduling events need their own request. kube-scheduler's events have the same
    // reason, and are too many to read.
    return {Resource{{}, u"events"_s, u"v1"_s}.path(inNamespace),
            {{u"fieldSelector"_s,
              of == EventsOf::Karpenter ? u"reason=FailedScheduling,source=karpenter"_s : selector},
             {u"limit"_s, QString::number(limits::eventsRead)}}};
}

/// One reading of some namespaces.
struct EventsRound {
    EventNotes notes;
    std::optional<Error> failure;
    bool hasAnswer = false;
};

} // namespace

EventsPoller::EventsPoller(const ReadEnvironment &environment, Snapshot &snapshot)
    : Poller(environment,
             {.name = sources::events,
              .purpose = tr("Why pods do not come or do not start"),
              .permission = tr("list events"),
              .optional = true},
             environment.pacing.metricsEvery * 2),
      m_snapshot(snapshot)
{
    m_soon.setSingleShot(true);
    m_soon.callOnTimeout(this, [this] {
        if (!m_isReading)
            readAgain();
    });
}

bool EventsPoller::want(const QSet<QString> &namespaces)
{
    m_wanted = namespaces;
    if (m_asked.contains(namespaces))
        return false;
    if (!m_wasEverWanted) {
        m_wasEverWanted = true;
        readAgain();
        return true;
    }
    // On a busy cluster new needs come all the time, so they are gathered for a while.
    if (!m_soon.isActive() && environment().following == Following::Continuously)
        m_soon.start(environment().pacing.metricsEvery / 3);
    return false;
}

void EventsPoller::read()
{
    if (!m_wasEverWanted)
        return;
    m_asked = m_wanted;
    QStringList namespaces = m_asked.values();
    namespaces.sort();
    const bool seesCluster = m_snapshot.source(sources::pods).coverage == Coverage::All;
    readIn(seesCluster && namespaces.size() > limits::eventNamespaces ? QStringList{QString()} : namespaces);
}

void EventsPoller::readIn(const QStringList &namespaces)
{
    std::vector<ApiRequest> requests;
    for (const EventsOf of : {EventsOf::Anyone, EventsOf::Karpenter}) {
        if (of == EventsOf::Karpenter && m_snapshot.source(sources::nodeClaims).state == SourceState::Absent)
            continue;
        for (const QString &name : namespaces)
            requests.push_back(requestForEvents(name, of));
    }
    const auto round = std::make_shared<EventsRound>();
    const auto onAnswer = [this, round, namespaces](size_t index, const Result<ApiResponse> &response) {
        JsonParser parser;
        const Result<JsonValue> list = parseAnswer(parser, response);
        round->notes.add(list.value_or(JsonValue()));
        round->hasAnswer |= list.has_value();
        if (!list)
            round->failure = list.error();
        const QString &name = namespaces.at(qsizetype(index) % namespaces.size());
        if (!list || !(*list)["metadata"]["continue"].text().empty())
            round->notes.unreadNamespaces += name.isEmpty() ? m_asked : QSet{name};
        return true;
    };
    m_isReading = true;
    m_gets = std::make_unique<PacedGets>(
        environment().client, std::move(requests), environment().pacing.betweenScrapes / 10, onAnswer,
        [this, round] {
            m_isReading = false;
            keep(round->notes);
            finishReading(round->failure && !round->hasAnswer ? fail(*round->failure) : Result<void>());
        });
}

void EventsPoller::cancel()
{
    m_gets.reset();
    m_isReading = false;
}

void EventsPoller::keep(const EventNotes &notes)
{
    if (m_snapshot.events == notes)
        return;
    m_snapshot.events = notes;
    emit changed();
}

bool EventsPoller::discardAfter(const Error & /*error*/)
{
    return true;
}

Source EventsPoller::source() const
{
    if (m_wasEverWanted)
        return Poller::source();
    return {.name = description().name,
            .purpose = description().purpose,
            .state = SourceState::Ok,
            .detail = tr("Not asked for, since no job needs them.")};
}

} // namespace batchscope
