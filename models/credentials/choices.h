#pragma once

#include "models/kubeconfig/context.h"
#include "models/support/storedfile.h"

namespace batchscope {

/// More than a name, since a name passes to another cluster when a file is deleted after its import.
struct ChosenContext {
    QString name;
    QString sourceFile;
    QString sourceName;
    QString server;

    bool operator==(const ChosenContext &) const = default;
};

/// What the operator has chosen about contexts. Kubeconfig files are never written, so it is kept apart.
struct Choices {
    ChosenContext current;      ///< It holds where no kubeconfig names a current context.
    ChosenContext lastOpened;   ///< In the window, which prefers it to `current`.
    QStringList openedFiles;    ///< Kubeconfigs that are read where they lie, beside the usual ones.
    QStringList allowedPlugins; ///< Each is a `consentKeyOf`.

    void allowPluginOf(const Context &context);
};

/// It stands for the context's plugin, and for the server that gets what the plugin prints.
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
