#include "models/credentials/resolving.h"

#include "models/credentials/sharing.h"

namespace batchscope {
namespace {

/// The file's context with the keychain's secret.
Result<Context> withSecretOf(const QString &entry, Context context, const ContextStore &store)
{
    Result<Context> kept = store.read(entry);
    if (!kept)
        return kept;
    if (context.clusterProblem)
        context.cluster = kept->cluster;
    if (const Result<void> bound = checkBinding(*kept, context.cluster); !bound)
        return fail(bound.error());

    if (context.cluster.proxy == kept->cluster.proxy.adjusted(QUrl::RemoveUserInfo))
        context.cluster.proxy = kept->cluster.proxy;
    // Keep the imported impersonation if the file has none. Emptying a user entry must not give the context
    // the rights of the user who does the impersonating.
    if (context.impersonation.user.isEmpty() && !keychainEntryNamedBy(context.user))
        context.impersonation = kept->impersonation;
    context.user = kept->user;
    context.clusterProblem = context.userProblem = std::nullopt;
    return context;
}

Result<ResolvedContext> resolveImported(const KnownContext &known, const ContextStore &store)
{
    const StoredContext &stored = *known.stored;
    const Kubeconfig source = loadKubeconfig({{stored.sourceFile}});
    const Context *original = source.find(stored.sourceName);
    // A plugin is never taken from the source file: the operator agreed to the command as it was at the
    // import.
    const bool sourceWins =
        original && stored.cameFrom(*original) && !original->problem() && original->user.holdsPlainSecret();

    Result<Context> context = sourceWins ? *original : store.read(stored.name);
    if (!context)
        return fail(context.error());
    return ResolvedContext{*context, sourceWins ? std::optional(stored.name) : std::nullopt};
}

/// Whether the file's plugin is the same as at the import. Also true for a context that was never imported.
Result<bool> isPluginAsImported(const KnownContext &known, const ContextStore &store)
{
    const Context &context = *known.inFile;
    const auto cannotCompare = [](const Error &error) {
        return fail(error.kind,
                    tr("Its command is not run, since it cannot be compared with what you imported. %1")
                        .arg(error.message));
    };
    const Result<std::vector<StoredContext>> listed = store.list();
    if (!listed)
        return cannotCompare(listed.error());
    std::vector<StoredContext> imports = *listed;
    // Match imports by file and name too, so that an edit which also changes the server cannot pass for a
    // context that was never imported.
    std::erase_if(imports, [&](const StoredContext &one) {
        return one != known.stored &&
               (one.sourceFile != context.sourceFile || one.sourceName != context.name);
    });
    const QString fingerprint = context.user.exec->fingerprint();
    if (imports.empty() || std::ranges::count(imports, fingerprint, &StoredContext::pluginFingerprint) > 0)
        return true;
    for (const StoredContext &one : imports) {
        const Result<Context> kept = store.read(one.name);
        if (!kept)
            return cannotCompare(kept.error());
        if (kept->user.exec && kept->user.exec->fingerprint() == fingerprint) {
            // A failure is harmless: the keychain is then read again next time.
            (void)store.notePlugin(one, kept->user);
            return true;
        }
    }
    return false;
}

Result<ResolvedContext> resolvePlugin(const KnownContext &known, const ContextStore &store)
{
    const Context &context = *known.inFile;
    const QString command = context.user.exec->commandLine();
    if (known.isFromOpenedFile && known.hasPluginToAllow())
        return fail(
            ErrorKind::LoginRequired,
            tr("It signs in by running a command that you have not allowed in the window: %1").arg(command));
    const Result<bool> isAgreed = isPluginAsImported(known, store);
    if (!isAgreed)
        return fail(isAgreed.error());
    if (*isAgreed)
        return ResolvedContext{context};

    const QString refusal =
        tr("Since \"%1\" was imported, %2 has come to name another command, which is not run: %3. "
           "To agree to it, import the file again, in the window or with --trust-exec.")
            .arg(context.name, context.sourceFile, command);
    if (!known.stored)
        return fail(ErrorKind::LoginRequired, refusal);
    return withSecretOf(known.stored->name, context, store).map([&](const Context &full) {
        return ResolvedContext{full, std::nullopt,
                               tr("%1 Until then, it signs in as it was imported.").arg(refusal)};
    });
}

Result<ResolvedContext> resolveFromFile(const KnownContext &known, const ContextStore &store)
{
    if (const std::optional<Error> problem = known.problem())
        return fail(*problem);
    const Context &context = *known.inFile;
    if (commandToTrust(context))
        return resolvePlugin(known, store);
    if (!context.problem() && context.user.holdsPlainSecret()) {
        // A context of the same name in another file may have another user, whose secret must not replace the
        // stored secret.
        const bool refreshes = known.stored && known.stored->cameFrom(context);
        return ResolvedContext{context, refreshes ? std::optional(known.stored->name) : std::nullopt};
    }
    const std::optional<QString> entry =
        known.stored ? known.stored->name : keychainEntryNamedBy(context.user);
    if (!entry)
        return ResolvedContext{context};
    return withSecretOf(*entry, context, store).map([](const Context &full) {
        return ResolvedContext{full};
    });
}

} // namespace

Result<ResolvedContext> resolveContext(const KnownContext &known, const ContextStore &store)
{
    Result<ResolvedContext> resolved =
        known.inFile ? resolveFromFile(known, store) : resolveImported(known, store);
    if (resolved) {
        resolved->context.name = known.name;
        resolved->context.sourceFile = known.sourceFile();
    }
    return resolved;
}

Result<void> refreshCopy(const ResolvedContext &resolved, const ContextStore &store)
{
    if (!resolved.copyToRefresh)
        return {};
    return store.refresh(*resolved.copyToRefresh, resolved.context).map_error([&](const Error &error) {
        if (error.kind == ErrorKind::LoginRequired)
            return Error{error.kind, tr("%1 To sign in with the keychain's, take the secret out of %2.")
                                         .arg(error.message, resolved.context.sourceFile)};
        return Error{error.kind, tr("The keychain's copy was not brought up to date. %1").arg(error.message)};
    });
}

Result<Context> readFreshCopy(const KnownContext &known, const ContextStore &store, QStringList &warnings)
{
    const Result<ResolvedContext> resolved = resolveContext(known, store);
    if (!resolved)
        return fail(resolved.error());
    if (!resolved->warning.isEmpty())
        warnings.append(resolved->warning);
    const Result<void> refreshed = refreshCopy(*resolved, store);
    Result<Context> stored = store.read(known.stored->name);
    if (stored && !refreshed)
        warnings.append(refreshed.error().message);
    return stored;
}

} // namespace batchscope
