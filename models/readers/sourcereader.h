#pragma once

#include "models/api/watcher.h"
#include "models/cluster/source.h"

namespace batchscope {

/// What to tell the operator about a source.
struct SourceDescription {
    QString name;
    QString purpose;
    QString permission;    ///< What a role must allow, such as "list and watch nodes".
    QString whenAbsent;    ///< The advice if the source is not installed. Empty if that needs no mending.
    QString whenDown;      ///< The advice if the source fails. Empty to give the general advice.
    bool optional = false; ///< A role that leaves it out is no failure.
};

/// Turns a reader's status into the Source that the operator sees.
Source describeSource(const SourceDescription &description, const ReadStatus &status);

/// Keeps one source's part of the snapshot current. Starts paused.
class SourceReader : public QObject
{
    Q_OBJECT

public:
    virtual void pause(const Error &reason, std::optional<Timestamp> lastContact) = 0;
    virtual void resume() = 0;
    virtual Source source() const = 0;
    /// Called after the snapshot's sources have been updated. Override it in a reader that depends on other
    /// sources.
    virtual void noteSources() {}

signals:
    /// The data or the status changed. A receiver must not destroy the reader in the call.
    void changed();
    /// The source was read again without a change in its status, so publishing the result can wait.
    void refreshed();
};

} // namespace batchscope
