#include "models/kubeconfig/kubeconfig.h"

#include "models/kubeconfig/entries.h"
#include "models/support/files.h"
#include "models/support/limits.h"

#include <QFileInfo>

#include <map>

namespace batchscope {
namespace {

struct ContextEntry {
    QString cluster;
    QString user;
    QString defaultNamespace;
    QString file;
};

struct Entries {
    std::map<QString, ClusterEntry> clusters;
    std::map<QString, UserEntry> users;
    std::map<QString, ContextEntry> contexts;
    QString currentContext;
};

template <typename Entry, typename Read>
void readNamed(const YamlValue &list, QStringView field, std::map<QString, Entry> &into, Read read)
{
    for (const YamlValue &item : list.items()) {
        const QString name = item[u"name"].string();
        if (!into.emplace(name, read(item[field])).second)
            item.reject(tr("the name \"%1\" is repeated in \"%2\"").arg(plainLine(name, 80), list.key()));
    }
}

void checkIsKubeconfig(const YamlValue &root)
{
    const QString kind = root[u"kind"].string();
    const QString version = root[u"apiVersion"].string();
    if (!kind.isEmpty() && kind != u"Config")
        root[u"kind"].reject(tr("its kind is \"%1\", not \"Config\"").arg(plainLine(kind, 40)));
    if (!version.isEmpty() && version != u"v1")
        root[u"apiVersion"].reject(tr("its apiVersion is \"%1\", not \"v1\"").arg(plainLine(version, 40)));
}

Result<Entries> readEntries(const QString &path)
{
    const Result<QByteArray> bytes = readFile(path, limits::kubeconfigBytes);
    if (!bytes)
        return fail(bytes.error());
    const Result<YamlNode::Pointer> document = parseYaml(*bytes);
    if (!document)
        return fail(tr("%1 cannot be read as YAML or JSON: %2.").arg(path, document.error().message));

    std::optional<Error> problem;
    const YamlValue root(*document, &problem);
    const QFileInfo file(path);
    const QDir folder = file.absoluteDir();
    checkIsKubeconfig(root);

    Entries entries{.currentContext = root[u"current-context"].string()};
    readNamed(root[u"clusters"], u"cluster", entries.clusters,
              [&](const YamlValue &entry) { return readClusterEntry(entry, folder); });
    readNamed(root[u"users"], u"user", entries.users,
              [&](const YamlValue &entry) { return readUserEntry(entry, folder); });
    readNamed(root[u"contexts"], u"context", entries.contexts, [&](const YamlValue &entry) {
        return ContextEntry{entry[u"cluster"].string(), entry[u"user"].string(), entry[u"namespace"].string(),
                            file.absoluteFilePath()};
    });
    if (problem)
        return fail(tr("%1 is not a valid kubeconfig: %2.").arg(path, problem->message));
    return entries;
}

std::optional<Error> about(const QString &subject, const std::optional<Error> &problem)
{
    if (!problem)
        return std::nullopt;
    // A file that an entry names and that is gone is bad input, not an absent API.
    return Error{problem->kind == ErrorKind::NotFound ? ErrorKind::Invalid : problem->kind,
                 tr("%1 cannot be used. %2").arg(subject, problem->message)};
}

Context assemble(const QString &name, const ContextEntry &entry, const Entries &entries)
{
    Context context{name, entry.defaultNamespace, entry.file, entry.user};
    const auto undefined = [&](const QString &what, const QString &missing) {
        return Error{ErrorKind::Invalid,
                     tr("The context \"%1\" names the %2 \"%3\", which no kubeconfig file defines.")
                         .arg(name, what, missing)};
    };

    if (const auto cluster = entries.clusters.find(entry.cluster); cluster != entries.clusters.end()) {
        context.cluster = cluster->second.cluster;
        context.clusterProblem = about(tr("The cluster \"%1\"").arg(entry.cluster), cluster->second.problem);
    } else {
        context.clusterProblem = undefined(tr("cluster"), entry.cluster);
    }
    const bool signsIn = context.cluster.server.scheme() != u"http";
    if (const auto user = entries.users.find(entry.user); user != entries.users.end()) {
        context.user = user->second.user;
        context.impersonation = user->second.impersonation;
        context.userProblem = about(tr("The user \"%1\"").arg(entry.user),
                                    signsIn ? user->second.problemWithTls : user->second.problem);
    } else if (signsIn && !entry.user.isEmpty()) {
        context.userProblem = undefined(tr("user"), entry.user);
    }
    return context;
}

} // namespace

KubeconfigPaths KubeconfigPaths::choose(const QString &explicitFile)
{
    if (!explicitFile.isEmpty())
        return {{explicitFile}, true};
    QStringList files = qEnvironmentVariable("KUBECONFIG").split(QDir::listSeparator(), Qt::SkipEmptyParts);
    files.removeDuplicates();
    return {files.isEmpty() ? QStringList{QDir::homePath() + u"/.kube/config"_s} : files};
}

bool KubeconfigPaths::includes(const QString &file) const
{
    const QFileInfo wanted(file);
    return wanted.exists() &&
           std::ranges::any_of(files, [&](const QString &one) { return QFileInfo(one) == wanted; });
}

const Context *Kubeconfig::find(const QString &name) const
{
    const auto found = std::ranges::find(contexts, name, &Context::name);
    return found == contexts.end() ? nullptr : &*found;
}

Kubeconfig loadKubeconfig(const KubeconfigPaths &paths)
{
    Kubeconfig config;
    Entries merged;
    for (const QString &path : paths.files) {
        Result<Entries> entries = readEntries(path);
        if (!entries) {
            if (paths.mustExist || entries.error().kind != ErrorKind::NotFound)
                config.problems.push_back(entries.error());
            continue;
        }
        // merge() keeps what is already there: the first file to define a name wins.
        merged.clusters.merge(entries->clusters);
        merged.users.merge(entries->users);
        merged.contexts.merge(entries->contexts);
        if (config.currentContext.isEmpty())
            config.currentContext = entries->currentContext;
    }
    for (const auto &[name, entry] : merged.contexts)
        config.contexts.push_back(assemble(name, entry, merged));
    return config;
}

} // namespace batchscope
