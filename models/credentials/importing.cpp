#include "models/credentials/importing.h"

#include "models/credentials/sharing.h"
#include "models/kubeconfig/kubeconfig.h"

namespace batchscope {
namespace {

Result<QString> importOne(Context context, PluginTrust trust, const ContextStore &store)
{
    if (const std::optional<Error> problem = context.problem())
        return fail(*problem);
    if (const std::optional<QString> entry = keychainEntryNamedBy(context.user)) {
        // An exported file has nothing to add, and storing it would make the entry name itself.
        return store.read(*entry)
            .and_then([&](const Context &kept) { return checkBinding(kept, context.cluster); })
            .map([&] { return *entry; });
    }
    if (const std::optional<QString> command = commandToTrust(context);
        command && trust != PluginTrust::Given)
        return fail(ErrorKind::LoginRequired, tr("It signs in by running a command: %1").arg(*command));
    if (!context.user.usesPlugin())
        context.user.exec.reset();
    return store.add(context);
}

} // namespace

Result<std::vector<Context>> readForImport(const QString &file, const QString &onlyContext)
{
    Kubeconfig config = loadKubeconfig({{file}, true});
    if (!config.problems.empty())
        return fail(config.problems.front());
    if (!onlyContext.isEmpty() && !config.find(onlyContext))
        return fail(tr("%1 has no context \"%2\".").arg(file, onlyContext));
    std::erase_if(config.contexts, [&](const Context &context) {
        return context.name.isEmpty() || (!onlyContext.isEmpty() && context.name != onlyContext);
    });
    if (config.contexts.empty())
        return fail(tr("%1 has no context to import.").arg(file));
    return config.contexts;
}

std::optional<QString> commandToTrust(const Context &context)
{
    if (context.problem() || !context.user.usesPlugin() || keychainEntryNamedBy(context.user))
        return std::nullopt;
    return context.user.exec->commandLine();
}

std::vector<ImportOutcome> importContexts(const std::vector<Context> &contexts, PluginTrust trust,
                                          const ContextStore &store)
{
    std::vector<ImportOutcome> outcomes;
    std::optional<Error> keychainDown;
    for (const Context &context : contexts) {
        // A frozen or locked keychain would otherwise cost a wait, or a prompt, for each context.
        const Result<QString> stored = keychainDown ? fail(*keychainDown) : importOne(context, trust, store);
        if (!stored &&
            (stored.error().kind == ErrorKind::Unreachable || stored.error().kind == ErrorKind::Forbidden))
            keychainDown = stored.error();
        outcomes.push_back({context.name, stored});
    }
    return outcomes;
}

} // namespace batchscope
