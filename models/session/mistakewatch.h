#pragma once

#include "models/session/filewatch.h"
#include "models/session/workspace.h"

namespace batchscope {

/// Follows the mistakes in the files that the operator writes, while the window or `serve` runs.
class MistakeWatch : public QObject
{
    Q_OBJECT

public:
    /// The workspace must outlive this object.
    explicit MistakeWatch(const Workspace &workspace);

    const QStringList &mistakes() const { return m_mistakes; }

signals:
    /// `added` has the mistakes that were not there before.
    void changed(const QStringList &added);

private:
    QStringList m_mistakes;
    FileWatch m_files;
};

} // namespace batchscope
