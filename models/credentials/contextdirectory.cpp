#include "models/credentials/contextdirectory.h"

#include "models/credentials/sharing.h"
#include "models/kubeconfig/incluster.h"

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

/// Each file is read by itself, so that its clusters and users are never mixed with another file's.
void addOpenedFile(ContextDirectory &directory, const QString &file)
{
    const Kubeconfig config = loadKubeconfig({{file}});
    directory.problems.insert(directory.problems.end(), config.problems.begin(), config.problems.end());
    directory.openedFiles.append(file);
    if (!config.problems.empty())
        directory.brokenOpenedFiles.append(file);
    for (const Context &context : config.contexts) {
        const QString name =
            directory.find(context.name) ? u"%1 (%2)"_s.arg(context.name, file) : context.name;
        directory.contexts.push_back({.name = name, .inFile = context, .isFromOpenedFile = true});
    }
}

} // namespace

ChosenContext KnownContext::asChoice() const
{
    return {name, sourceFile(), inFile ? inFile->name : stored->sourceName, server().toString()};
}

std::optional<Error> KnownContext::problem() const
{
    return stored ? std::nullopt : inFile->problem();
}

bool KnownContext::isWorthImporting() const
{
    return !stored && !inFile->problem() && inFile->user.holdsPlainSecret();
}

bool KnownContext::hasPluginToAllow() const
{
    return !stored && !isPluginAllowed && commandToTrust(*inFile);
}

ContextDirectory ContextDirectory::load(const KubeconfigPaths &paths, const ContextStore &store,
                                        const ChoiceStore &choiceStore)
{
    const Kubeconfig config = loadKubeconfig(paths);
    ContextDirectory directory{.currentContext = config.currentContext,
                               .isCurrentFromKubeconfig = !config.currentContext.isEmpty(),
                               .problems = config.problems,
                               .namedFileFailed = paths.mustExist && !config.problems.empty()};
    const auto orProblem = [&directory]<typename T>(const Result<T> &read) {
        if (!read)
            directory.problems.push_back(read.error());
        return read.value_or(T());
    };
    const std::vector<StoredContext> stored = orProblem(store.list());
    const Choices choices = orProblem(choiceStore.read());

    for (const Context &context : config.contexts)
        directory.contexts.push_back({context.name, context});
    if (config.contexts.empty() && config.problems.empty()) {
        if (const std::optional<Context> own = inClusterContext())
            directory.contexts.push_back({own->name, own});
    }
    for (const QString &file : choices.openedFiles) {
        if (!paths.includes(file))
            addOpenedFile(directory, file);
    }
    for (KnownContext &known : directory.contexts) {
        known.stored = findCopy(*known.inFile, stored);
        known.isPluginAllowed = choices.allowedPlugins.contains(consentKeyOf(*known.inFile));
    }
    for (const StoredContext &imported : stored) {
        const KnownContext *namesake = directory.find(imported.name);
        if (!namesake || namesake->stored != imported)
            directory.contexts.push_back(
                {namesake ? imported.name + u" (imported)"_s : imported.name, {}, imported});
    }
    std::ranges::sort(directory.contexts, {}, &KnownContext::name);

    // A kubeconfig that cannot be read may name a current context, and another cluster must not stand in for
    // it.
    if (!directory.isCurrentFromKubeconfig && config.problems.empty()) {
        if (const KnownContext *current = directory.findAgain(choices.current))
            directory.currentContext = current->name;
        if (const KnownContext *last = directory.findAgain(choices.lastOpened))
            directory.lastOpened = last->name;
    }
    return directory;
}

const KnownContext *ContextDirectory::find(const QString &name) const
{
    const auto found = std::ranges::find(contexts, name, &KnownContext::name);
    return found == contexts.end() ? nullptr : &*found;
}

const KnownContext *ContextDirectory::findAgain(const ChosenContext &chosen) const
{
    const KnownContext *best = nullptr;
    std::tuple<bool, bool, bool> bestLikeness;
    for (const KnownContext &known : contexts) {
        const ChosenContext one = known.asChoice();
        const bool sameServer = one.server == chosen.server;
        const bool sameOrigin = one.sourceFile == chosen.sourceFile && one.sourceName == chosen.sourceName;
        const bool sameName = one.name == chosen.name;
        // A context that is still in its file may have been given a new server. Any other context with the
        // same name and a different server is another cluster.
        const bool isIt = sameServer ? sameOrigin || sameName : sameOrigin && known.inFile;
        if (const std::tuple likeness(sameServer, sameOrigin, sameName); isIt && likeness > bestLikeness) {
            best = &known;
            bestLikeness = likeness;
        }
    }
    return best;
}

QString ContextDirectory::currentKeychainName() const
{
    const KnownContext *current = find(currentContext);
    return current && current->stored ? current->stored->name : QString();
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
        return fail(tr("No context is current. Choose one of: %1. \"batchscope contexts use NAME\" makes the "
                       "choice last.")
                        .arg(shortList(names, shown)));
    return fail(tr("There is no context \"%1\". Choose one of: %2.").arg(wanted, shortList(names, shown)));
}

} // namespace batchscope
