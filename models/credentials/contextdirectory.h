#pragma once

#include "models/credentials/choices.h"
#include "models/credentials/contextstore.h"
#include "models/kubeconfig/kubeconfig.h"

namespace batchscope {

/// A context that the operator can choose: from a kubeconfig, imported, or both.
struct KnownContext {
    QString name;
    std::optional<Context> inFile;
    std::optional<StoredContext> stored;
    bool isFromOpenedFile = false; ///< Its file was opened in the window, and is none of kubectl's.
    bool isPluginAllowed = false;  ///< The operator has agreed to its file's plugin, without importing it.

    const Cluster &cluster() const { return inFile ? inFile->cluster : stored->cluster; }
    const QString &sourceFile() const { return inFile ? inFile->sourceFile : stored->sourceFile; }
    QUrl server() const { return cluster().server; }
    ChosenContext asChoice() const;
    /// Why choosing it will fail, as far as is known without the keychain.
    std::optional<Error> problem() const;
    /// Whether it has a secret in a file, and no copy in the keychain.
    bool isWorthImporting() const;
    /// Whether reading it would run a plugin that the operator has neither imported nor allowed.
    bool hasPluginToAllow() const;
    bool operator==(const KnownContext &) const = default;
};

/// Every context on offer, at one moment.
struct ContextDirectory {
    std::vector<KnownContext> contexts; ///< By name.
    QString currentContext;
    bool isCurrentFromKubeconfig = false;
    QString lastOpened; ///< Empty unless the window is to prefer it to the current context.
    std::vector<Error> problems;
    /// The file given by --kubeconfig cannot be used. Its problem is the first.
    bool namedFileFailed = false;
    QStringList openedFiles;
    QStringList brokenOpenedFiles; ///< Each has one of the problems, and so no context.

    static ContextDirectory load(const KubeconfigPaths &paths, const ContextStore &store,
                                 const ChoiceStore &choiceStore);

    const KnownContext *find(const QString &name) const;
    /// Under whatever name it has now. Null if it is gone.
    const KnownContext *findAgain(const ChosenContext &chosen) const;
    /// Empty unless the current context is imported.
    QString currentKeychainName() const;
    /// The context of that name; for an empty name, the current or the only one.
    Result<KnownContext> choose(const QString &name) const;
};

} // namespace batchscope
