#pragma once

#include <QStringList>

namespace batchscope {

/// The flags that make kubectl reach the same cluster as we do. A member is empty if kubectl's default is
/// right.
struct KubectlTarget {
    QString context;
    QString kubeconfig;

    /// Returns a kubectl command line with these flags, with each argument quoted for a shell.
    QString command(QStringList arguments) const;
};

} // namespace batchscope
