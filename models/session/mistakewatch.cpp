#include "models/session/mistakewatch.h"

namespace batchscope {

MistakeWatch::MistakeWatch(const Workspace &workspace) : m_mistakes(workspace.mistakes())
{
    m_files.setFiles({workspace.settings.path(), Workspace::frameworksFile(), Workspace::logPatternsFile()});
    connect(&m_files, &FileWatch::changed, this, [this, &workspace] {
        const QStringList before = std::exchange(m_mistakes, workspace.mistakes());
        QStringList added = m_mistakes;
        added.removeIf([&](const QString &mistake) { return before.contains(mistake); });
        if (m_mistakes != before)
            emit changed(added);
    });
}

} // namespace batchscope
