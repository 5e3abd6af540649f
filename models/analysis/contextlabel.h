#pragma once

#include "models/kubeconfig/context.h"
#include "models/support/settings.h"

namespace batchscope {

/// Which cluster this is, for titles and captions.
struct ContextLabel {
    QString name;
    bool isDemo = false;
    bool skipsTlsVerification = false;
    QString alias;
    QString colour;  ///< As "#rrggbb". Empty for none.
    QString address; ///< Equal for contexts that reach one server the same way.
    QStringList groups;

    static ContextLabel of(const QString &name, const Cluster &cluster, const ContextSettings &settings,
                           bool isDemo);
    /// The alias if there is one. Otherwise the context's name, cut down to the cluster and region if EKS or
    /// GKE generated it.
    QString shortName() const;
};

/// Whether two contexts reach the same cluster. It compares the ids, which are the UIDs of kube-system, if
/// both are known. Otherwise it compares the addresses.
bool isOneCluster(const ContextLabel &one, const QString &oneId, const ContextLabel &other,
                  const QString &otherId);
/// A label for a caption. A single context keeps its own label, and several get an alias such as "3
/// clusters".
ContextLabel labelOfAll(const std::vector<ContextLabel> &contexts);

} // namespace batchscope
