#pragma once

#include "models/kubeconfig/context.h"

#include <vector>

namespace batchscope {

/// The files to read, in order of precedence.
struct KubeconfigPaths {
    QStringList files;
    bool mustExist = false;

    /// `explicitFile` if given, else KUBECONFIG, else ~/.kube/config.
    static KubeconfigPaths choose(const QString &explicitFile);
    /// Whether `file` is one of `files`, even under another path.
    bool includes(const QString &file) const;
};

struct Kubeconfig {
    std::vector<Context> contexts; ///< Sorted by name.
    QString currentContext;
    std::vector<Error> problems; ///< One for each file that could not be used.

    const Context *find(const QString &name) const;
};

/// Merges the files as kubectl does, except that a bad file or entry spoils only itself.
Kubeconfig loadKubeconfig(const KubeconfigPaths &paths);

} // namespace batchscope
