#include "models/session/fleetreader.h"

#include "models/fleet/fleet.h"
#include "models/support/background.h"

#include <algorithm>
#include <ranges>

namespace batchscope {

FleetReader::FleetReader(const Workspace &workspace, MonitorOptions options)
    : m_workspace(workspace), m_options(std::move(options))
{
    m_options.waitsForTurn = true;
}

void FleetReader::read(const std::vector<KnownContext> &contexts)
{
    forgetIf([&](const Member &member) { return std::ranges::count(contexts, member.known) == 0; });
    for (const KnownContext &known : contexts) {
        if (!m_members.contains(known.name))
            m_members.emplace(known.name, std::make_unique<Member>()).first->second->known = known;
    }
    for (const auto &member : m_members | std::views::values) {
        if (member->stage == Stage::Resting)
            start(*member);
    }
    giveTurns();
}

void FleetReader::start(Member &member)
{
    member.stage = Stage::Connecting;
    member.latest = std::make_shared<Analysis>(
        Analysis{{.context = m_workspace.labelOf(member.known), .at = m_options.clock()}});
    if (member.monitor) {
        member.monitor->restart();
        return;
    }
    runInBackground(
        waitingPool(), &member.scope,
        [known = member.known, store = m_workspace.store] { return resolveContext(known, store); },
        [this, &member](const Result<ResolvedContext> &resolved) {
            if (resolved)
                connectTo(member, *resolved);
            else
                note(member, std::make_shared<Analysis>(Analysis{{.context = member.latest->context,
                                                                  .link = linkFailedWith(resolved.error()),
                                                                  .at = m_options.clock()}}));
        });
}

void FleetReader::connectTo(Member &member, const ResolvedContext &resolved)
{
    MonitorOptions options = m_workspace.optionsFor(resolved.context, m_options);
    // Plugins must take turns at a terminal. With several contexts, only the plugins that require a terminal
    // get it.
    const std::optional<ExecPlugin> &plugin = resolved.context.user.exec;
    if (m_members.size() > 1 && plugin && plugin->interactiveMode != InteractiveMode::Always)
        options.plugin = {};
    member.resolved = resolved;
    member.monitor = std::make_unique<Monitor>(resolved.context, options);
    connect(member.monitor.get(), &Monitor::analysisReady, &member.scope,
            [this, &member](const AnalysisPtr &analysis) { note(member, analysis); });
    connect(member.monitor.get(), &Monitor::linkChanged, &member.scope,
            [this, &member](const LinkStatus &link) {
                member.pluginSaid = link.message;
                if (member.stage == Stage::Connecting && link.state == LinkState::Live)
                    member.stage = Stage::Waiting;
                giveTurns();
            });
}

void FleetReader::note(Member &member, const AnalysisPtr &analysis)
{
    if (member.stage == Stage::Resting)
        return;
    member.latest = analysis;
    // End the turn once the heavy lists have loaded, so that a metrics API that hangs holds up no other
    // context.
    const auto isLoading = [&](QAnyStringView source) {
        return analysis->source(source).state == SourceState::Loading;
    };
    if (member.stage == Stage::Listing && !isLoading(sources::pods) && !isLoading(sources::nodes) &&
        !isLoading(u"jobs.batch") && analysis->workloadsSource().state != SourceState::Loading)
        member.stage = Stage::Finishing;
    const bool hasSettled = member.stage != Stage::Settled && analysis->isSettled();
    if (hasSettled) {
        member.stage = Stage::Settled;
        member.isSignedOut = analysis->link.state == LinkState::LoginRequired;
    }
    giveTurns();
    if (hasSettled)
        emit settled(analysis);
}

void FleetReader::giveTurns()
{
    constexpr int turns = 4;
    const auto members = m_members | std::views::values;
    auto listing = std::ranges::count(members, Stage::Listing, &Member::stage);
    for (const auto &member : members) {
        if (member->stage != Stage::Waiting || listing++ >= turns)
            continue;
        member->stage = Stage::Listing;
        member->monitor->proceed();
    }
}

void FleetReader::rest(const QString &context)
{
    Member &member = *m_members.at(context);
    member.stage = Stage::Resting;
    member.latest.reset();
    if (member.monitor)
        member.monitor->rest();
}

void FleetReader::forgetSignedOut()
{
    forgetIf(&Member::isSignedOut);
}

void FleetReader::forgetIf(const std::function<bool(const Member &)> &matches)
{
    for (const auto &member : m_members | std::views::values) {
        if (!member->monitor || !matches(*member))
            continue;
        // Make the monitor a child, so that it is still waited for if the reader is destroyed first.
        Monitor *monitor = member->monitor.release();
        monitor->setParent(this);
        connect(monitor, &Monitor::stopped, monitor, &QObject::deleteLater);
        monitor->stop();
    }
    std::erase_if(m_members, [&](const auto &entry) { return matches(*entry.second); });
}

} // namespace batchscope
