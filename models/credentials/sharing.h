#pragma once

#include "models/credentials/contextstore.h"
#include "models/credentials/execplugin.h"

/// Lets kubectl and similar tools use the secrets in the keychain, with Batchscope as their exec plugin.
namespace batchscope {

/// The NAME in a user's plugin `batchscope credential NAME`. Empty if the user signs in another way.
std::optional<QString> keychainEntryNamedBy(const User &user);

/// The plugin command that the operator must agree to. Empty if the context is broken or uses no plugin, or
/// if the plugin is Batchscope, whose keychain entry is read directly instead.
std::optional<QString> commandToTrust(const Context &context);

/// Refuses to use a stored secret with any server or CA but its own.
Result<void> checkBinding(const Context &stored, const Cluster &destination);

/// Whether kubectl could sign in as this context through an exec plugin.
Result<void> checkCanBeExported(const Context &stored);

struct ExportedKubeconfig {
    QByteArray text;
    QStringList caveats; ///< Sentences on what kubectl needs and the file lacks.
};

/// Makes a kubeconfig without secrets, whose users run `program credential NAME`. Fails if any of the
/// contexts cannot be exported. `current` is a name in the keychain.
Result<ExportedKubeconfig> exportKubeconfig(const std::vector<Context> &stored, const QString &current,
                                            const QString &program);

/// The ExecCredential for a caller that sent `execInfo`, which is empty when a person runs the command.
Result<QByteArray> answerExecRequest(const Context &stored, const QByteArray &execInfo, const PluginRun &run);

} // namespace batchscope
