#pragma once

#include <QStringList>

namespace batchscope {

/// What makes kubectl reach the same cluster. Each part is empty where kubectl's default does.
struct KubectlTarget {
    QString context;
    QString kubeconfig;

    /// A line for a shell, in which each argument stays one word.
    QString command(QStringList arguments) const;
};

} // namespace batchscope
