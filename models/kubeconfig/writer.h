#pragma once

#include "models/kubeconfig/context.h"

#include <QJsonObject>

/// The reverse of entries.h: entries in kubeconfig form, with files written in.
namespace batchscope {

QJsonObject toEntry(const Cluster &cluster);
QJsonObject toEntry(const User &user, const Impersonation &impersonation);

/// A whole kubeconfig, as YAML, in which each context has a cluster and a user of its own name.
QByteArray toKubeconfig(const std::vector<Context> &contexts, const QString &current);

} // namespace batchscope
