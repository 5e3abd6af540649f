#pragma once

#include "models/kubeconfig/context.h"
#include "models/support/yaml.h"

#include <QDir>

/// Reads and checks single entries of a kubeconfig, by kubectl's rules. A value of the wrong type fails
/// the whole file, through the YamlValue; an entry that kubectl would refuse to use carries a `problem`.
namespace batchscope {

struct ClusterEntry {
    Cluster cluster;
    std::optional<Error> problem;
};

struct UserEntry {
    User user;
    Impersonation impersonation;
    std::optional<Error> problem;
    /// Equal to `problem` if that is set. Otherwise a problem that matters only if a credential is sent,
    /// which happens only over TLS.
    std::optional<Error> problemWithTls;
};

/// Relative paths start at `folder`.
ClusterEntry readClusterEntry(const YamlValue &entry, const QDir &folder);
UserEntry readUserEntry(const YamlValue &entry, const QDir &folder);

/// Reads the user's token, certificate and key files again, and stores their content in `user`.
Result<void> readUserFiles(User &user);

} // namespace batchscope
