#include "models/session/fleetsession.h"

#include "models/session/contexthistory.h"
#include "models/session/periodreports.h"
#include "models/support/background.h"

#include <algorithm>

namespace batchscope {

namespace {

MonitorOptions optionsForFleet(const MonitorOptions &window)
{
    return {.following = Following::Once, .yields = true, .pacing = window.pacing, .clock = window.clock};
}

/// A summary can be older than a change of its context's alias, colour or groups.
SummaryPtr relabelled(const SummaryPtr &summary, const ContextLabel &label)
{
    if (summary && summary->context.alias == label.alias && summary->context.colour == label.colour &&
        summary->context.groups == label.groups)
        return summary;
    auto copy = std::make_shared<ClusterSummary>(summary ? *summary : ClusterSummary());
    copy->context = label;
    return copy;
}

} // namespace

FleetSession::FleetSession(Session &session, const UnseenRecording &unseen)
    : m_session(session), m_unseen(unseen), m_reader(session.workspace(), optionsForFleet(session.options()))
{
    m_nextRound.setInterval(session.options().pacing.configurationEvery);
    m_nextRound.callOnTimeout(this, &FleetSession::readRound);
    m_combineSoon.setSingleShot(true);
    m_combineSoon.callOnTimeout(this, &FleetSession::combine);
    connect(&m_reader, &FleetReader::settled, this, [this](const AnalysisPtr &analysis) {
        m_reader.rest(analysis->context.name);
        summarise(analysis);
    });
    connect(&session, &Session::analysisChanged, this,
            [this] { combineWithin(m_session.options().pacing.publishEvery * 8); });
    connect(&session, &Session::contextChanged, this, [this] {
        if (m_nextRound.isActive())
            findUnrecorded(chosenContexts());
    });
    connect(&session, &Session::directoryChanged, this, [this] {
        if (m_nextRound.isActive())
            readRound();
    });
}

void FleetSession::combineWithin(Duration wait)
{
    if (m_nextRound.isActive() &&
        (!m_combineSoon.isActive() || m_combineSoon.remainingTimeAsDuration() > wait))
        m_combineSoon.start(wait);
}

void FleetSession::summarise(const AnalysisPtr &analysis)
{
    runInBackground(
        QThreadPool::globalInstance(), this, [analysis] { return ClusterSummary::of(*analysis); },
        [this](const SummaryPtr &summary) {
            m_summaries.insert(summary->context.name, summary);
            combineWithin(m_session.options().pacing.publishEvery);
        });
}

std::vector<KnownContext> FleetSession::chosenContexts() const
{
    const Workspace &workspace = m_session.workspace();
    const std::vector<KnownContext> &all = m_session.directory().contexts;
    const std::vector<KnownContext> group =
        workspace.inGroup(all, workspace.settings.preferences().fleetGroup);
    return group.empty() ? all : group;
}

void FleetSession::setActive(bool active)
{
    if (active == m_nextRound.isActive())
        return;
    m_nextRound.stop();
    if (active)
        readRound();
    else
        emit consentWanted({});
}

void FleetSession::refresh()
{
    m_reader.forgetSignedOut();
    readRound();
}

void FleetSession::readRound()
{
    m_nextRound.start();
    std::vector<KnownContext> contexts = chosenContexts();
    findUnrecorded(contexts);
    m_chosen.clear();
    for (const KnownContext &known : contexts)
        m_chosen.push_back(m_session.workspace().labelOf(known));
    m_summaries.removeIf([this](const auto &entry) {
        return std::ranges::count(m_chosen, entry.key(), &ContextLabel::name) == 0;
    });
    // The open context is watched already, unless a filter hides some of its jobs.
    if (m_session.namespaceFilter().isEmpty())
        std::erase_if(contexts,
                      [this](const KnownContext &known) { return known.name == m_session.label().name; });
    std::erase_if(contexts, [this](const KnownContext &known) {
        const AnalysisPtr watched = m_unseen.analysisOf(known.name);
        if (watched)
            summarise(watched);
        return watched != nullptr;
    });
    // Opening the page does not choose a context, so it must run no plugin that the operator has not allowed.
    std::vector<Context> unread;
    for (const KnownContext &known : contexts) {
        if (!m_session.needsConsent(known))
            continue;
        unread.push_back(*known.inFile);
        const Error why{ErrorKind::LoginRequired, tr("It is not read until you allow its sign-in command.")};
        m_summaries.insert(known.name, ClusterSummary::of({{.context = m_session.workspace().labelOf(known),
                                                            .link = linkFailedWith(why)}}));
    }
    std::erase_if(contexts, [this](const KnownContext &known) { return m_session.needsConsent(known); });
    emit consentWanted(unread);
    m_reader.read(contexts);
    m_combineSoon.start(0);
}

void FleetSession::findUnrecorded(std::vector<KnownContext> contexts)
{
    std::erase_if(contexts, [this](const KnownContext &known) {
        return known.name == m_session.label().name || m_unseen.records(known.name);
    });
    const auto work = [contexts, workspace = m_session.workspace()] {
        QStringList names;
        for (const KnownContext &known : contexts) {
            if (workspace.isDemo(known.server()) || !isBeingRecorded(known))
                names.append(workspace.labelOf(known).shortName());
        }
        return names;
    };
    runInBackground(waitingPool(), this, work, std::bind_front(&FleetSession::unrecordedFound, this));
}

void FleetSession::combine()
{
    if (m_isCombining) {
        m_combineSoon.start(m_session.options().pacing.publishEvery);
        return;
    }
    m_isCombining = true;
    // A filter hides some of the open context's jobs, so that context is then read like the others.
    AnalysisPtr open;
    if (m_session.namespaceFilter().isEmpty()) {
        open = m_session.analysis();
        if (!open)
            open = std::make_shared<const Analysis>(
                Analysis{{.context = m_session.label(), .link = m_session.link()}});
    }
    const auto work = [chosen = m_chosen, kept = m_summaries, open, now = m_session.options().clock()] {
        std::vector<SummaryPtr> summaries;
        for (const ContextLabel &label : chosen) {
            const bool isOpen = open && open->context.name == label.name && open->isSettled();
            summaries.push_back(
                relabelled(isOpen ? ClusterSummary::of(*open) : kept.value(label.name), label));
        }
        return FleetPtr(releasedInBackground(Fleet::of(summaries, now)));
    };
    runInBackground(QThreadPool::globalInstance(), this, work, [this](const FleetPtr &fleet) {
        m_isCombining = false;
        // The summary of the open context is kept too, for when the operator leaves that context.
        for (const Fleet::Member &member : fleet->clusters) {
            for (const SummaryPtr &summary : member.summaries) {
                if (const SummaryPtr kept = m_summaries.value(summary->context.name);
                    !kept || kept->at < summary->at)
                    m_summaries.insert(summary->context.name, summary);
            }
        }
        emit fleetChanged(fleet);
    });
}

} // namespace batchscope
