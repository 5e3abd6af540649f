#pragma once

#include "models/monitor/monitor.h"
#include "models/session/workspace.h"

namespace batchscope {

/// Reads many contexts side by side. It connects to all of them at once, so that a dead or signed-out context
/// delays no other. Then four at a time list their objects. Lives on the main thread.
class FleetReader : public QObject
{
    Q_OBJECT

public:
    /// The workspace must outlive this reader.
    FleetReader(const Workspace &workspace, MonitorOptions options);

    /// Starts to read each of the contexts that is not being read already, and forgets all other contexts.
    void read(const std::vector<KnownContext> &contexts);
    /// Drops all that was read of the context. Its credential is kept, so that no exec plugin runs again for
    /// the next round.
    void rest(const QString &context);
    /// Forgets the contexts that are signed out, so that the next `read` runs their exec plugins again.
    void forgetSignedOut();

    struct Progress {
        AnalysisPtr latest; ///< Null while the context rests.
        QString pluginSaid;
        std::optional<ResolvedContext> resolved;
        std::unique_ptr<Monitor> monitor;
    };
    const Progress &progressOf(const QString &context) const { return *m_members.at(context); }

signals:
    /// Emitted when every source of one context has answered or failed.
    void settled(const batchscope::AnalysisPtr &analysis);

private:
    enum class Stage { Connecting, Waiting, Listing, Finishing, Settled, Resting };
    struct Member : Progress {
        KnownContext known;
        Stage stage = Stage::Resting;
        bool isSignedOut = false;
        QObject scope; ///< The context object of the member's background work and connections.
    };

    /// Drops the members that match. Their monitors end in the background.
    void forgetIf(const std::function<bool(const Member &)> &matches);
    void start(Member &member);
    void connectTo(Member &member, const ResolvedContext &resolved);
    void note(Member &member, const AnalysisPtr &analysis);
    void giveTurns();

    const Workspace &m_workspace;
    MonitorOptions m_options;
    std::map<QString, std::unique_ptr<Member>> m_members;
};

} // namespace batchscope
