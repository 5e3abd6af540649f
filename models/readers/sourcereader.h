#pragma once

#include "models/api/watcher.h"
#include "models/cluster/source.h"

namespace batchscope {

/// What to tell the operator about a source.
struct SourceDescription {
    QString name;
    QString purpose;
    QString permission;    ///< What a role must allow, such as "list and watch nodes".
    QString whenAbsent;    ///< Empty where being absent needs no mending.
    QString whenDown;      ///< Empty for the general advice.
    bool optional = false; ///< A role that leaves it out is no failure.
};

/// One Source from one reader's status.
Source describeSource(const SourceDescription &description, const ReadStatus &status);

/// Keeps one source's part of the snapshot current. Starts paused.
class SourceReader : public QObject
{
    Q_OBJECT

public:
    virtual void pause(const Error &reason, std::optional<Timestamp> lastContact) = 0;
    virtual void resume() = 0;
    virtual Source source() const = 0;
    /// For a reader that depends on others: the snapshot's sources have been brought up to date.
    virtual void noteSources() {}

signals:
    /// A receiver must not destroy the reader in the call.
    void changed();
    /// It was read again, and nothing that could not wait came of it.
    void refreshed();
};

} // namespace batchscope
