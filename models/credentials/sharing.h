#pragma once

#include "models/credentials/contextstore.h"
#include "models/credentials/execplugin.h"

/// Lets kubectl and its kin draw on the keychain, with Batchscope as their exec plugin.
namespace batchscope {

/// The entry that a user's `batchscope credential NAME` plugin asks for, if that is how it signs in.
std::optional<QString> keychainEntryNamedBy(const User &user);

/// Refuses to use a stored secret with any server or CA but its own.
Result<void> checkBinding(const Context &stored, const Cluster &destination);

/// A kubeconfig without secrets, whose user runs `program credential NAME`.
Result<QByteArray> exportKubeconfig(const Context &stored, const QString &program);

/// The ExecCredential for a caller that sent `execInfo`, which is empty when a person runs the command.
Result<QByteArray> answerExecRequest(const Context &stored, const QByteArray &execInfo, const PluginRun &run);

} // namespace batchscope
