#pragma once

#include "models/credentials/importing.h"

class QWidget;

namespace batchscope {

struct ConsentQuestion {
    QString allow; ///< The button that agrees.
    /// The button that goes on with only the contexts that run nothing. Empty for none.
    QString withhold;
};

/// Shows the commands that these contexts sign in with, and calls `answered` unless the operator cancels.
/// If none of them has one, it calls `answered` at once.
void askForConsent(QWidget *window, const std::vector<Context> &contexts, const ConsentQuestion &question,
                   const std::function<void(PluginTrust)> &answered);

} // namespace batchscope
