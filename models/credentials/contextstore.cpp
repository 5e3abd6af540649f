#include "models/credentials/contextstore.h"

#include "models/credentials/secrets.h"
#include "models/kubeconfig/entries.h"
#include "models/kubeconfig/writer.h"
#include "models/support/platform/filelock.h"

#include <QJsonArray>
#include <QJsonDocument>

namespace batchscope {
namespace {

constexpr int indexVersion = 1;
constexpr int entryVersion = 1;

Cluster withoutSecrets(Cluster cluster)
{
    cluster.proxy.setUserInfo({});
    cluster.execConfig = {};
    return cluster;
}

QString encodeEntry(const Context &context)
{
    const QJsonObject entry{{u"version"_s, entryVersion},
                            {u"namespace"_s, context.defaultNamespace},
                            {u"cluster"_s, toEntry(context.cluster)},
                            {u"user"_s, toEntry(context.user, context.impersonation)}};
    return QString::fromUtf8(QJsonDocument(entry).toJson(QJsonDocument::Compact));
}

Result<Context> decodeEntry(const QString &name, const QString &text)
{
    const auto damaged =
        fail(tr("The keychain's entry for \"%1\" is damaged. Forget it and import it again.").arg(name));
    const Result<YamlNode::Pointer> document = parseYaml(text.toUtf8());
    if (!document)
        return damaged;
    std::optional<Error> problem;
    const YamlValue entry(*document, &problem);
    if (entry[u"version"].integer() > entryVersion)
        return fail(tr("The keychain's entry for \"%1\" needs a newer Batchscope.").arg(name));

    const ClusterEntry cluster = readClusterEntry(entry[u"cluster"], QDir::root());
    const UserEntry user = readUserEntry(entry[u"user"], QDir::root());
    Context context{.name = name,
                    .defaultNamespace = entry[u"namespace"].string(),
                    .userName = name,
                    .cluster = cluster.cluster,
                    .user = user.user,
                    .impersonation = user.impersonation};
    // The user entry is not checked again: it may hold a token and a password from different times.
    if (problem || cluster.problem)
        return damaged;
    return context;
}

/// The fingerprint to write to contexts.json. Empty if there is no plugin, or if the plugin has a secret,
/// which could be guessed from the fingerprint.
QString publicFingerprintOf(const User &user)
{
    return user.usesPlugin() && user.exec->namedSecrets().isEmpty() ? user.exec->fingerprint() : QString();
}

/// Whether `current` signs in as a different user than `kept`. A rotated secret may replace the stored
/// secret. Another user's must not, since the stored secret may be the only copy.
bool isOfAnotherUser(const StoredContext &listing, const Context &kept, const Context &current)
{
    const bool hasNewSecret = !changedSecrets(kept, keepingSecrets(current, kept)).empty();
    const bool namesAnother = !listing.sourceUser.isEmpty() && listing.sourceUser != current.userName;
    return (hasNewSecret && namesAnother) || signsInAsAnother(kept, current);
}

/// Clears `sourceName` in earlier imports of the same context, so that only `latest` is matched with its
/// file.
void releaseOrigin(QJsonObject &contexts, const StoredContext &latest)
{
    for (const QString &name : contexts.keys()) {
        QJsonObject listing = contexts.value(name).toObject();
        if (listing.value(u"sourceFile") == latest.sourceFile &&
            listing.value(u"sourceName") == latest.sourceName &&
            listing.value(u"cluster") == toEntry(withoutSecrets(latest.cluster))) {
            listing.insert(u"sourceName", QString());
            contexts.insert(name, listing);
        }
    }
}

} // namespace

bool StoredContext::cameFrom(const Context &context) const
{
    // If the cluster entry is broken, as when its CA file was deleted, only the server's URL is compared.
    const bool sameServer = context.clusterProblem ? cluster.server == context.cluster.server
                                                   : cluster.isSameServerAs(context.cluster);
    return sameServer && sourceFile == context.sourceFile && sourceName == context.name;
}

ContextStore::ContextStore(AskServer askServer, const QString &folder)
    : m_index(folder + u"/contexts.json"_s, indexVersion), m_askServer(std::move(askServer))
{
}

ContextStore ContextStore::withKeychain(Keychain keychain) const
{
    ContextStore copy = *this;
    copy.m_keychain = std::move(keychain);
    return copy;
}

Result<std::vector<StoredContext>> ContextStore::list() const
{
    return m_index.read().map([](const QJsonObject &index) {
        std::vector<StoredContext> stored;
        const QJsonObject contexts = index.value(u"contexts").toObject();
        for (auto entry = contexts.begin(); entry != contexts.end(); ++entry) {
            const QJsonValue listing = entry.value();
            const QJsonValue cluster = listing[u"cluster"];
            stored.push_back({entry.key(),
                              listing[u"sourceFile"].toString(),
                              listing[u"sourceName"].toString(),
                              {.server = QUrl(cluster[u"server"].toString()),
                               .caPem = QByteArray::fromBase64(
                                   cluster[u"certificate-authority-data"].toString().toLatin1()),
                               .tlsServerName = cluster[u"tls-server-name"].toString(),
                               .insecure = cluster[u"insecure-skip-tls-verify"].toBool()},
                              listing[u"plugin"].toString(),
                              listing[u"sourceUser"].toString()});
        }
        return stored;
    });
}

Result<void> ContextStore::setListing(const QString &name, const std::optional<StoredContext> &listing) const
{
    return m_index.change([&](QJsonObject &index) {
        QJsonObject contexts = index.value(u"contexts").toObject();
        contexts.remove(name);
        if (listing) {
            releaseOrigin(contexts, *listing);
            contexts.insert(name, QJsonObject{{u"sourceFile"_s, listing->sourceFile},
                                              {u"sourceName"_s, listing->sourceName},
                                              {u"sourceUser"_s, listing->sourceUser},
                                              {u"plugin"_s, listing->pluginFingerprint},
                                              {u"cluster"_s, toEntry(withoutSecrets(listing->cluster))}});
        }
        index.insert(u"contexts", contexts);
    });
}

Result<Context> ContextStore::read(const QString &name) const
{
    const Result<QString> text = m_keychain.read(name);
    if (text)
        return decodeEntry(name, *text);
    if (text.error().kind != ErrorKind::NotFound)
        return fail(text.error());
    return fail(
        ErrorKind::NotFound,
        tr("The keychain gave no credentials for \"%1\". It is locked, or holds none of that name: unlock "
           "it, or import the context.")
            .arg(name));
}

Result<void> ContextStore::write(const QString &name, const Context &context) const
{
    return m_keychain.write(name, encodeEntry(context));
}

Result<std::unique_ptr<FileLock>> ContextStore::lock() const
{
    const QString folder = QFileInfo(indexPath()).path();
    QDir().mkpath(folder);
    auto lock = std::make_unique<FileLock>(folder + u"/keychain.lock"_s);
    const Result<bool> locked = lock->lockWithin(3 * m_keychain.patience());
    if (!locked)
        return fail(tr("Cannot write in %1: %2.").arg(folder, locked.error().message));
    if (!*locked)
        return fail(ErrorKind::Unreachable,
                    tr("Another Batchscope is changing the keychain. Try again once it is done."));
    return lock;
}

Result<void> ContextStore::checkChangedSecrets(const QString &name, const Context &kept,
                                               const Context &updated) const
{
    for (const auto &[kind, trial] : changedSecrets(kept, updated)) {
        const Result<void> accepted = m_askServer(trial);
        if (accepted)
            continue;
        const bool isRefused = accepted.error().kind == ErrorKind::LoginRequired;
        const QString cause =
            isRefused ? tr("signing in with the file's %1 failed") : tr("the file's %1 could not be tested");
        return fail(isRefused ? ErrorKind::LoginRequired : ErrorKind::Invalid,
                    tr("The keychain keeps what it has for \"%1\", because %2. %3")
                        .arg(name, cause.arg(kind), accepted.error().message));
    }
    return {};
}

Result<void> ContextStore::replace(const QString &name, const Context &kept, const Context &updated) const
{
    return checkChangedSecrets(name, kept, updated).and_then([&] { return write(name, updated); });
}

Result<QString> ContextStore::add(const Context &context) const
{
    const Result<std::unique_ptr<FileLock>> locked = lock();
    if (!locked)
        return fail(locked.error());
    const Result<std::vector<StoredContext>> listed = list();
    if (!listed)
        return fail(listed.error());
    if (const Result<void> unlocked = m_keychain.checkUnlocked(); !unlocked)
        return fail(unlocked.error());

    for (int number = 1;; ++number) {
        const QString name = number == 1 ? context.name : context.name + u'-' + QString::number(number);
        const auto listing = std::ranges::find(*listed, name, &StoredContext::name);
        const bool isListed = listing != listed->end();
        const bool sameOrigin = isListed && listing->cameFrom(context);

        // The keychain decides whether a name is free: it may hold entries that this list has lost.
        const Result<Context> kept = read(name);
        const ErrorKind absence = kept ? ErrorKind::Invalid : kept.error().kind;
        if (absence != ErrorKind::NotFound && absence != ErrorKind::Invalid)
            return fail(kept.error());
        const bool isFree = absence == ErrorKind::NotFound && (!isListed || sameOrigin);
        const bool isUpdate = kept && sameOrigin && kept->cluster.isSameServerAs(context.cluster) &&
                              kept->user.usesPlugin() == context.user.usesPlugin() &&
                              !isOfAnotherUser(*listing, *kept, context);
        const bool isRepeat = kept && encodeEntry(*kept) == encodeEntry(context);
        if (!isFree && !isUpdate && !isRepeat) {
            // The new import will stand for this context in place of the earlier one, so it must work.
            const Result<void> works =
                kept && sameOrigin ? checkChangedSecrets(name, *kept, context) : Result<void>();
            if (!works)
                return fail(works.error());
            continue;
        }

        const StoredContext entry{name,
                                  context.sourceFile,
                                  context.name,
                                  context.cluster,
                                  publicFingerprintOf(context.user),
                                  context.userName};
        return (isUpdate ? replace(name, *kept, keepingSecrets(context, *kept)) : write(name, context))
            .and_then([&] { return setListing(name, entry); })
            .map([&] { return QString(name); });
    }
}

Result<void> ContextStore::refresh(const QString &name, const Context &current) const
{
    const auto updated = [&](const Context &kept) {
        Context context = keepingSecrets(current, kept);
        context.user.exec = kept.user.exec;
        return context;
    };
    const auto isUpToDate = [&](const Context &kept) {
        return !kept.cluster.isSameServerAs(current.cluster) ||
               encodeEntry(updated(kept)) == encodeEntry(kept);
    };
    // Usually nothing has changed, which can be seen without taking the lock.
    if (const Result<bool> isDone = read(name).map(isUpToDate); isDone != false)
        return isDone.map([](bool) {});

    const Result<std::unique_ptr<FileLock>> locked = lock();
    if (!locked)
        return fail(locked.error());
    const Result<std::vector<StoredContext>> listed = list();
    if (!listed)
        return fail(listed.error());
    const auto listing = std::ranges::find(*listed, name, &StoredContext::name);
    return read(name).and_then([&](const Context &kept) -> Result<void> {
        if (listing == listed->end() || isUpToDate(kept))
            return {};
        if (isOfAnotherUser(*listing, kept, current))
            return fail(tr("The keychain keeps what it has for \"%1\", because the file now names another "
                           "user or kind of credential. "
                           "Import the file again to store that one beside it.")
                            .arg(name));
        return replace(name, kept, updated(kept));
    });
}

Result<void> ContextStore::notePlugin(const StoredContext &listing, const User &kept) const
{
    const QString fingerprint = publicFingerprintOf(kept);
    if (fingerprint == listing.pluginFingerprint)
        return {};
    return m_index.change([&](QJsonObject &index) {
        QJsonObject contexts = index.value(u"contexts").toObject();
        if (!contexts.contains(listing.name))
            return;
        QJsonObject entry = contexts.value(listing.name).toObject();
        entry.insert(u"plugin", fingerprint);
        contexts.insert(listing.name, entry);
        index.insert(u"contexts", contexts);
    });
}

Result<void> ContextStore::forget(const QString &name) const
{
    const Result<std::unique_ptr<FileLock>> locked = lock();
    if (!locked)
        return fail(locked.error());
    return m_keychain.remove(name).and_then([&] { return setListing(name, std::nullopt); });
}

} // namespace batchscope
