#pragma once

#include "models/kubeconfig/context.h"

#include <QJsonObject>

/// The reverse of entries.h: entries in kubeconfig form, with files written in.
namespace batchscope {

QJsonObject toEntry(const Cluster &cluster);
QJsonObject toEntry(const User &user, const Impersonation &impersonation);

/// A whole kubeconfig, as YAML, with this one context.
QByteArray toKubeconfig(const Context &context);

} // namespace batchscope
