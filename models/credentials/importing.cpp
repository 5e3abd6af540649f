#include "models/credentials/importing.h"

#include "models/credentials/credential.h"
#include "models/credentials/secrets.h"
#include "models/credentials/sharing.h"
#include "models/kubeconfig/kubeconfig.h"
#include "models/support/format.h"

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
    if (const Result<void> lasts = checkLasts(context); !lasts)
        return fail(lasts.error());
    if (!context.user.usesPlugin())
        context.user.exec.reset();
    return store.add(context);
}

} // namespace

Result<void> checkLasts(const Context &context)
{
    const User &user = context.user;
    if (!user.oidcIdToken.isEmpty() && user.token.isEmpty() && user.keyPem.isEmpty())
        return fail(tr(
            "Only kubectl can renew the ID token of its oidc auth-provider, in the file, so a copy would "
            "soon stop working. Keep using the file, or change the context to the exec plugin kubelogin."));
    const auto isOmitted = [](const QByteArray &data) {
        return data.toBase64() == "DATA+OMITTED" || data.toBase64() == "REDACTED";
    };
    if (user.token == u"REDACTED" || user.password == u"REDACTED" || isOmitted(user.keyPem) ||
        isOmitted(context.cluster.caPem))
        return fail(tr("It has REDACTED or DATA+OMITTED in place of a value, as \"kubectl config view\" "
                       "prints unless it is "
                       "given --raw."));
    if (const std::optional<Timestamp> expiry = expiryOf(user); expiry && *expiry < systemNow())
        return fail(tr("Its credential expired on %1.").arg(formatTime(*expiry)));
    return {};
}

Result<Kubeconfig> readForImport(const QString &file, const QString &onlyContext)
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
    return config;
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
        const std::optional<Timestamp> expiry = expiryOf(context.user);
        // A certificate for a year needs no mention.
        constexpr std::chrono::days soon(30);
        const bool endsSoon = stored && expiry && *expiry < systemNow() + soon;
        outcomes.push_back({context.name, stored, endsSoon ? expiry : std::nullopt});
    }
    return outcomes;
}

QString storedNameOf(const QString &name, const std::vector<ImportOutcome> &outcomes)
{
    const auto outcome = std::ranges::find(outcomes, name, &ImportOutcome::name);
    return outcome == outcomes.end() ? QString() : outcome->storedAs.value_or(QString());
}

Result<void> keepCurrent(const Kubeconfig &imported, const std::vector<ImportOutcome> &outcomes,
                         const ContextDirectory &directory, const ChoiceStore &choices)
{
    const QString name = storedNameOf(imported.currentContext, outcomes);
    const auto known = std::ranges::find_if(
        directory.contexts, [&](const KnownContext &one) { return one.stored && one.stored->name == name; });
    if (known == directory.contexts.end())
        return {};
    return choices.change([&](Choices &chosen) {
        if (directory.currentKeychainName() == name || !directory.findAgain(chosen.current))
            chosen.current = known->asChoice();
    });
}

QString describeLoss(const KnownContext &known, const ContextStore &store)
{
    const Result<Context> kept = store.read(known.stored->name);
    if (!kept)
        return tr("what may be the only copy of its credentials");
    std::vector<Context> others = loadKubeconfig({{known.stored->sourceFile}}).contexts;
    if (known.inFile)
        others.push_back(*known.inFile);
    const QStringList kinds = secretsOnlyIn(*kept, others);
    return kinds.isEmpty() ? QString() : tr("the only known copy of its %1").arg(kinds.join(tr(" and ")));
}

} // namespace batchscope
