#pragma once

#include "models/credentials/contextdirectory.h"

/// Moving contexts into the keychain, and out of it.
namespace batchscope {

enum class PluginTrust { Withheld, Given };

struct ImportOutcome {
    QString name;
    Result<QString> storedAs;
    std::optional<Timestamp> expires; ///< Set only if the stored credential expires within 30 days.
};

/// Reads one kubeconfig file. The result has all of its contexts, or only `onlyContext` if that is given.
Result<Kubeconfig> readForImport(const QString &file, const QString &onlyContext = {});

/// Fails if a copy of the context's credential is expired or redacted, or could not be renewed. The file is
/// often deleted after its import, so the copy must work by itself.
Result<void> checkLasts(const Context &context);

/// Blocks on the keychain, and on the server where a stored secret would be replaced.
std::vector<ImportOutcome> importContexts(const std::vector<Context> &contexts, PluginTrust trust,
                                          const ContextStore &store);

/// The name under which the context `name` was stored. Empty if it was not imported.
QString storedNameOf(const QString &name, const std::vector<ImportOutcome> &outcomes);

/// Saves the imported file's current context as the operator's choice, so that it stays current once the file
/// is gone. An earlier choice is replaced only if that context is gone, or if the imported context is the
/// current context. `directory` must be loaded after the import.
Result<void> keepCurrent(const Kubeconfig &imported, const std::vector<ImportOutcome> &outcomes,
                         const ContextDirectory &directory, const ChoiceStore &choices);

/// What forgetting an imported context would destroy, as in "the only known copy of its token". Empty if a
/// kubeconfig still holds it all. Blocks on the keychain.
QString describeLoss(const KnownContext &known, const ContextStore &store);

} // namespace batchscope
