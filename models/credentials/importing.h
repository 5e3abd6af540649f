#pragma once

#include "models/credentials/contextdirectory.h"

/// Moving contexts into the keychain, and out of it.
namespace batchscope {

enum class PluginTrust { Withheld, Given };

struct ImportOutcome {
    QString name;
    Result<QString> storedAs;
    std::optional<Timestamp> expires; ///< Only if the stored credential has little time left.
};

/// One file, with all its contexts or only the one named.
Result<Kubeconfig> readForImport(const QString &file, const QString &onlyContext = {});

/// The file is often deleted after its import, so a copy that is sure to stop working is refused.
Result<void> checkLasts(const Context &context);

/// Blocks on the keychain, and on the server where a stored secret would be replaced.
std::vector<ImportOutcome> importContexts(const std::vector<Context> &contexts, PluginTrust trust,
                                          const ContextStore &store);

/// Empty if that context was not imported.
QString storedNameOf(const QString &name, const std::vector<ImportOutcome> &outcomes);

/// Lets the file's current context stay current once the file is gone. It displaces no earlier choice, unless
/// it is current now. `directory` is from after the import.
Result<void> keepCurrent(const Kubeconfig &imported, const std::vector<ImportOutcome> &outcomes,
                         const ContextDirectory &directory, const ChoiceStore &choices);

/// What forgetting an imported context would destroy, as in "the only known copy of its token". Empty if a
/// kubeconfig still holds it all. Blocks on the keychain.
QString describeLoss(const KnownContext &known, const ContextStore &store);

} // namespace batchscope
