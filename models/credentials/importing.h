#pragma once

#include "models/credentials/contextstore.h"

namespace batchscope {

enum class PluginTrust { Withheld, Given };

struct ImportOutcome {
    QString name;
    Result<QString> storedAs;
};

/// The contexts of one file, or only the one named.
Result<std::vector<Context>> readForImport(const QString &file, const QString &onlyContext = {});

/// The command that the operator must agree to before this context is imported.
std::optional<QString> commandToTrust(const Context &context);

/// Blocks on the keychain.
std::vector<ImportOutcome> importContexts(const std::vector<Context> &contexts, PluginTrust trust,
                                          const ContextStore &store);

} // namespace batchscope
