#pragma once

#include "models/credentials/contextstore.h"
#include "models/credentials/execplugin.h"

/// Lets kubectl and its kin draw on the keychain, with Batchscope as their exec plugin.
namespace batchscope {

/// The entry that a user's `batchscope credential NAME` plugin asks for, if that is how it signs in.
std::optional<QString> keychainEntryNamedBy(const User &user);

/// The command that the context signs in with, unless that is Batchscope itself, which never runs itself.
std::optional<QString> commandToTrust(const Context &context);

/// Refuses to use a stored secret with any server or CA but its own.
Result<void> checkBinding(const Context &stored, const Cluster &destination);

/// Whether kubectl could sign in as this context through an exec plugin.
Result<void> checkCanBeExported(const Context &stored);

struct ExportedKubeconfig {
    QByteArray text;
    QStringList caveats; ///< What kubectl will miss in it.
};

/// A kubeconfig without secrets, whose users run `program credential NAME`. It fails unless it can have
/// every context. `current` is a name in the keychain.
Result<ExportedKubeconfig> exportKubeconfig(const std::vector<Context> &stored, const QString &current,
                                            const QString &program);

/// The ExecCredential for a caller that sent `execInfo`, which is empty when a person runs the command.
Result<QByteArray> answerExecRequest(const Context &stored, const QByteArray &execInfo, const PluginRun &run);

} // namespace batchscope
