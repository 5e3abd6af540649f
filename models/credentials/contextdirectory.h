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
    bool isFromOpenedFile = false; ///< Its file was opened in the window, and is not one that kubectl reads.
    bool isPluginAllowed = false;  ///< The operator has agreed to its file's plugin, without importing it.

    const Cluster &cluster() const { return inFile ? inFile->cluster : stored->cluster; }
    const QString &sourceFile() const { return inFile ? inFile->sourceFile : stored->sourceFile; }
    QUrl server() const { return cluster().server; }
    ChosenContext asChoice() const;
    /// Why opening this context will fail, as far as is known without the keychain. Empty if no problem is
    /// known.
    std::optional<Error> problem() const;
    /// Whether it has a secret in a file, and no copy in the keychain.
    bool isWorthImporting() const;
    /// Whether reading it would run a plugin that the operator has neither imported nor allowed.
    bool hasPluginToAllow() const;
    bool operator==(const KnownContext &) const = default;
};

/// Every context on offer, at one moment.
struct ContextDirectory {
    std::vector<KnownContext> contexts; ///< Sorted by name.
    QString currentContext;
    bool isCurrentFromKubeconfig = false;
    /// The context that the window opens instead of the current context. Empty if there is none.
    QString lastOpened;
    std::vector<Error> problems;
    /// The file given by --kubeconfig cannot be used. The first of `problems` says why.
    bool namedFileFailed = false;
    QStringList openedFiles;
    QStringList brokenOpenedFiles; ///< The opened files that cannot be read. `problems` says why.

    static ContextDirectory load(const KubeconfigPaths &paths, const ContextStore &store,
                                 const ChoiceStore &choiceStore);

    const KnownContext *find(const QString &name) const;
    /// Finds a context that was chosen earlier, even if its name has changed since. Null if it is gone.
    const KnownContext *findAgain(const ChosenContext &chosen) const;
    /// The name under which the current context is in the keychain. Empty if it is not imported.
    QString currentKeychainName() const;
    /// Returns the context with that name. An empty name means the current context, or else the only context.
    Result<KnownContext> choose(const QString &name) const;
};

} // namespace batchscope
