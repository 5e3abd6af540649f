#include "models/credentials/contextdirectory.h"

#include "models/credentials/sharing.h"

namespace batchscope {
namespace {

std::optional<StoredContext> findCopy(const Context &context, const std::vector<StoredContext> &stored)
{
    const std::optional<QString> delegated = keychainEntryNamedBy(context.user);
    auto copy =
        std::ranges::find_if(stored, [&](const auto &one) { return !delegated && one.cameFrom(context); });
    if (copy == stored.end()) {
        copy = std::ranges::find_if(stored, [&](const StoredContext &one) {
            return one.name == delegated.value_or(context.name) && !context.clusterProblem &&
                   one.cluster.isSameServerAs(context.cluster);
        });
    }
    return copy == stored.end() ? std::nullopt : std::optional(*copy);
}

bool hasOwnCredential(const Context &context)
{
    const bool hasPlugin = context.user.exec && !keychainEntryNamedBy(context.user);
    return !context.problem() && (context.user.holdsPlainSecret() || hasPlugin);
}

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
    // A user entry that was emptied must not gain the rights of whoever it impersonated from.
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
    // A plugin is never taken from here: the operator agreed to the command as it was at the import.
    const bool sourceWins =
        original && stored.cameFrom(*original) && !original->problem() && original->user.holdsPlainSecret();

    Result<Context> context = sourceWins ? *original : store.read(stored.name);
    if (!context)
        return fail(context.error());
    context->name = known.name;
    return ResolvedContext{*context, sourceWins ? std::optional(stored.name) : std::nullopt};
}

} // namespace

std::optional<Error> KnownContext::problem() const
{
    return stored ? std::nullopt : inFile->problem();
}

bool KnownContext::isWorthImporting() const
{
    return !stored && !inFile->problem() && inFile->user.holdsPlainSecret();
}

ContextDirectory ContextDirectory::load(const KubeconfigPaths &paths, const ContextStore &store)
{
    const Kubeconfig config = loadKubeconfig(paths);
    ContextDirectory directory{.currentContext = config.currentContext,
                               .problems = config.problems,
                               .namedFileFailed = paths.mustExist && !config.problems.empty()};
    const Result<std::vector<StoredContext>> listed = store.list();
    if (!listed)
        directory.problems.push_back(listed.error());
    const std::vector<StoredContext> stored = listed.value_or(std::vector<StoredContext>());

    for (const Context &context : config.contexts)
        directory.contexts.push_back({context.name, context, findCopy(context, stored)});
    for (const StoredContext &imported : stored) {
        const KnownContext *namesake = directory.find(imported.name);
        if (!namesake || namesake->stored != imported)
            directory.contexts.push_back(
                {namesake ? imported.name + u" (imported)"_s : imported.name, {}, imported});
    }
    std::ranges::sort(directory.contexts, {}, &KnownContext::name);
    return directory;
}

const KnownContext *ContextDirectory::find(const QString &name) const
{
    const auto found = std::ranges::find(contexts, name, &KnownContext::name);
    return found == contexts.end() ? nullptr : &*found;
}

Result<KnownContext> ContextDirectory::choose(const QString &name) const
{
    const QString wanted = name.isEmpty() ? currentContext : name;
    if (const KnownContext *known = find(wanted))
        return *known;
    if (wanted.isEmpty() && contexts.size() == 1)
        return contexts.front();

    if (contexts.empty() && !problems.empty())
        return fail(problems.front());
    if (contexts.empty()) {
        return fail(tr("No kubeconfig with a context was found. Name one with --kubeconfig or KUBECONFIG, "
                       "or try --demo."));
    }
    QStringList names;
    for (const KnownContext &known : contexts)
        names.append(known.name);
    constexpr qsizetype shown = 10;
    if (wanted.isEmpty())
        return fail(tr("No context is current. Choose one of: %1.").arg(shortList(names, shown)));
    return fail(tr("There is no context \"%1\". Choose one of: %2.").arg(wanted, shortList(names, shown)));
}

Result<ResolvedContext> resolveContext(const KnownContext &known, const ContextStore &store)
{
    if (!known.inFile)
        return resolveImported(known, store);
    if (const std::optional<Error> problem = known.problem())
        return fail(*problem);

    const Context &context = *known.inFile;
    if (hasOwnCredential(context)) {
        // Another file's namesake may be another user, whose secret must not replace the stored one.
        const bool refreshes =
            known.stored && known.stored->cameFrom(context) && context.user.holdsPlainSecret();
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

Result<void> refreshCopy(const ResolvedContext &resolved, const ContextStore &store)
{
    if (!resolved.copyToRefresh)
        return {};
    return store.refresh(*resolved.copyToRefresh, resolved.context).map_error([](const Error &error) {
        return Error{error.kind,
                     tr("The keychain's copy could not be brought up to date. %1").arg(error.message)};
    });
}

} // namespace batchscope
