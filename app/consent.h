#pragma once

#include "models/credentials/importing.h"

class QWidget;

namespace batchscope {

struct ConsentQuestion {
    QString allow; ///< The text of the button that allows the commands.
    /// The text of the button that goes on with only the contexts that run no command. Empty for no such
    /// button.
    QString withhold;
};

/// Shows the commands that these contexts run to sign in, and calls `answered` unless the operator cancels.
/// If no context has such a command, it calls `answered` at once, with `PluginTrust::Withheld`.
void askForConsent(QWidget *window, const std::vector<Context> &contexts, const ConsentQuestion &question,
                   const std::function<void(PluginTrust)> &answered);

} // namespace batchscope
