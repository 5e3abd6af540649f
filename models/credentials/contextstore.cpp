#include "models/credentials/contextstore.h"

#include "models/kubeconfig/entries.h"
#include "models/kubeconfig/writer.h"

#include <QJsonArray>
#include <QJsonDocument>

#include <mutex>

namespace batchscope {
namespace {

constexpr int indexVersion = 1;
constexpr int entryVersion = 1;

/// Held across a read and the write that depends on it, so that a refresh cannot undo a forget.
std::mutex changing;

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

/// `current`, with whatever secret only `kept` has.
Context keepingSecrets(Context current, const Context &kept)
{
    User &user = current.user;
    if (user.token.isEmpty())
        user.token = kept.user.token;
    if (user.oidcIdToken.isEmpty())
        user.oidcIdToken = kept.user.oidcIdToken;
    if (user.password.isEmpty()) {
        user.username = kept.user.username;
        user.password = kept.user.password;
    }
    if (user.keyPem.isEmpty()) {
        user.certificatePem = kept.user.certificatePem;
        user.keyPem = kept.user.keyPem;
    }
    if (!user.exec)
        user.exec = kept.user.exec;
    if (current.cluster.proxy.password().isEmpty() && !kept.cluster.proxy.password().isEmpty())
        current.cluster.proxy = kept.cluster.proxy;
    return current;
}

} // namespace

bool StoredContext::cameFrom(const Context &context) const
{
    // With its CA file deleted, a context can still be recognised by where it stands.
    const bool sameServer = context.clusterProblem ? cluster.server == context.cluster.server
                                                   : cluster.isSameServerAs(context.cluster);
    return sameServer && sourceFile == context.sourceFile && sourceName == context.name;
}

ContextStore::ContextStore(const QString &folder, Keychain keychain)
    : m_index(folder + u"/contexts.json"_s, indexVersion), m_keychain(std::move(keychain))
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
                               .insecure = cluster[u"insecure-skip-tls-verify"].toBool()}});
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
            contexts.insert(name, QJsonObject{{u"sourceFile"_s, listing->sourceFile},
                                              {u"sourceName"_s, listing->sourceName},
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

Result<QString> ContextStore::add(const Context &context) const
{
    const std::scoped_lock lock(changing);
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
                              kept->user.usesPlugin() == context.user.usesPlugin();
        const bool isRepeat = kept && encodeEntry(*kept) == encodeEntry(context);
        if (!isFree && !isUpdate && !isRepeat)
            continue;

        return write(name, isUpdate ? keepingSecrets(context, *kept) : context)
            .and_then([&] {
                return setListing(name,
                                  StoredContext{name, context.sourceFile, context.name, context.cluster});
            })
            .map([&] { return QString(name); });
    }
}

Result<void> ContextStore::refresh(const QString &name, const Context &current) const
{
    const std::scoped_lock lock(changing);
    const Result<Context> kept = read(name);
    if (!kept)
        return fail(kept.error());
    if (!kept->cluster.isSameServerAs(current.cluster))
        return {};

    Context updated = keepingSecrets(current, *kept);
    updated.user.exec = kept->user.exec;
    return encodeEntry(updated) == encodeEntry(*kept) ? Result<void>() : write(name, updated);
}

Result<void> ContextStore::forget(const QString &name) const
{
    const std::scoped_lock lock(changing);
    return m_keychain.remove(name).and_then([&] { return setListing(name, std::nullopt); });
}

} // namespace batchscope
