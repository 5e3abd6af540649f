#pragma once

#include "models/kubeconfig/context.h"

#include <QJsonObject>

/// Writes entries in kubeconfig form, which is the reverse of entries.h. The content of the files that an
/// entry names is written inline.
namespace batchscope {

QJsonObject toEntry(const Cluster &cluster);
QJsonObject toEntry(const User &user, const Impersonation &impersonation);

/// A whole kubeconfig, as YAML, in which each context has a cluster and a user of its own name.
QByteArray toKubeconfig(const std::vector<Context> &contexts, const QString &current);

} // namespace batchscope
