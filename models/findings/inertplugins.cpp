#include "models/findings/inertplugins.h"

namespace batchscope {

std::vector<Finding> findInertPlugins(const std::vector<PluginVerdict> &verdicts)
{
    Finding finding{.kind = FindingKind::InertPlugin};
    QStringList messages;
    bool isMisconfigured = false;
    for (const PluginVerdict &verdict : verdicts) {
        if (verdict.state != PluginVerdict::State::Inert)
            continue;
        finding.subject = verdict.origin;
        messages.append(verdict.message);
        isMisconfigured |= !verdict.plugin.flaws.isEmpty();
    }
    if (messages.isEmpty())
        return {};
    finding.message = messages.join(u' ');
    finding.nextStep = isMisconfigured
                           ? tr("Correct that in the scheduler's ConfigMap, or remove the plugin.")
                           : tr("Make that source serve each node's load under the node's name, or name "
                                "another in the scheduler's ConfigMap.");
    return {finding};
}

} // namespace batchscope
