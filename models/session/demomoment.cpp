#include "models/session/demomoment.h"

#include "models/moments/momenttracker.h"
#include "models/monitor/monitor.h"
#include "models/support/format.h"
#include "models/support/text.h"

#include <QEventLoop>
#include <QTimer>

namespace batchscope {

namespace {

/// Null if the demo's server does not answer.
AnalysisPtr readOnce(const Workspace &workspace, const Context &context, Timestamp at)
{
    MonitorOptions options =
        workspace.optionsFor(context, {.following = Following::Once, .clock = [at] { return at; }});
    options.pacing.publishEvery = 20ms;

    AnalysisPtr settled;
    QEventLoop loop;
    const Monitor monitor(context, options);
    QObject::connect(&monitor, &Monitor::analysisReady, &loop, [&](const AnalysisPtr &analysis) {
        if (!analysis->isSettled())
            return;
        settled = analysis;
        loop.quit();
    });
    QTimer::singleShot(30s, &loop, &QEventLoop::quit);
    loop.exec();
    return settled;
}

} // namespace

Result<RecordedMoment> simulateDemoMoment(const Workspace &workspace, const QString &context, Timestamp at,
                                          Timestamp now)
{
    at = floorTo(at, 1s);
    if (!Demo::hasRecorded(at, now))
        return fail(
            ErrorKind::NotFound,
            tr("%1 was not recorded. The demo's history covers the last 15 days, with a gap of one night.")
                .arg(formatTime(at)));
    const AnalysisPtr analysis = readOnce(workspace, workspace.demo->contextAt(context, at), at);
    if (!analysis || analysis->failure())
        return fail(tr("The demo's simulated cluster did not answer."));

    RecordedMoment moment{.at = at, .loadStep = 5min};
    for (const QByteArray &block : MomentTracker().take(*analysis, at, false).blocks)
        moment.parts.apply(block, 0);
    for (const NodeRow &node : analysis->nodes.rows)
        moment.loads.insert(node.name, {node.cpu.used, node.memory.used, node.gpuUtilization});
    return moment;
}

} // namespace batchscope
