#pragma once

#include "models/kubeconfig/context.h"
#include "models/support/storedfile.h"

namespace batchscope {

/// Identifies a context that the operator chose. A name alone would not do: when a file is deleted after its
/// import, the name can pass to another cluster.
struct ChosenContext {
    QString name;
    QString sourceFile;
    QString sourceName;
    QString server;

    bool operator==(const ChosenContext &) const = default;
};

/// What the operator has chosen about contexts. It has its own file, because we never write to kubeconfig
/// files.
struct Choices {
    ChosenContext current;      ///< Used only if no kubeconfig names a current context.
    ChosenContext lastOpened;   ///< The context last opened in the window, which prefers it to `current`.
    QStringList openedFiles;    ///< Further kubeconfig files, which are read in place and not imported.
    QStringList allowedPlugins; ///< A `consentKeyOf` for each context whose plugin may run.

    void allowPluginOf(const Context &context);
};

/// The key under which consent to a context's plugin is stored. It covers both the plugin and the server that
/// receives the plugin's credential.
QString consentKeyOf(const Context &context);

/// The choices, in choices.json.
class ChoiceStore
{
public:
    explicit ChoiceStore(const QString &folder = configFolder());

    Result<Choices> read() const;
    Result<void> change(const std::function<void(Choices &)> &edit) const;

private:
    StoredFile m_file;
};

} // namespace batchscope
