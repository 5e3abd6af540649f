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
    /// The alias; else the cluster's own part of a name that EKS or GKE made up.
    QString shortName() const;
};

/// By the UIDs of their kube-system where both are known, else by address.
bool isOneCluster(const ContextLabel &one, const QString &oneId, const ContextLabel &other,
                  const QString &otherId);
/// For a caption: the one context, or how many there are.
ContextLabel labelOfAll(const std::vector<ContextLabel> &contexts);

} // namespace batchscope
