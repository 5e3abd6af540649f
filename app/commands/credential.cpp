#include "app/commands/console.h"
#include "app/commands/reading.h"
#include "models/credentials/sharing.h"

namespace batchscope {
namespace {

ExitStatus runCredential(const Invocation &invocation, const Workspace &workspace)
{
    if (invocation.arguments.isEmpty())
        return wrongUsage(tr("credential needs the name of an imported context."));

    PluginRun plugin = pluginRunForCommand();
    plugin.timeout = invocation.timeout.value_or(plugin.timeout);
    const Result<QByteArray> answer =
        awaitKeychain(invocation, [name = invocation.arguments.first(), store = workspace.store] {
            return store.read(name);
        }).and_then([&](const Context &stored) {
            return answerExecRequest(stored, qgetenv("KUBERNETES_EXEC_INFO"), plugin);
        });
    return answer ? printResult(*answer) : failure(answer.error().message);
}

} // namespace

Command credentialCommand()
{
    return {.name = u"credential"_s,
            .usage = tr("credential NAME"),
            .summary = tr("Answer as a kubectl exec plugin, from the keychain."),
            .mostArguments = 1,
            .warnsOfMistakes = false,
            .run = runCredential};
}

} // namespace batchscope
