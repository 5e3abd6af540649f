#pragma once

#include "models/cluster/records.h"

#include <QHash>

namespace batchscope {

/// One run of one container.
struct LogSource {
    QString namespaceName;
    QString pod;
    QString container;
    bool isPrevious = false;

    bool operator==(const LogSource &) const = default;
};

/// A container of a pod, for choosing a log.
struct LoggingContainer {
    QString name;
    bool hasPreviousRun = false;
};

/// The log of a run that has failed.
struct FailedRun {
    LogSource source;
    Uid pod;
    QString node;
    std::optional<Timestamp> finished; ///< Tells the runs of one container apart.

    QByteArray containerKey() const { return pod + ' ' + source.container.toUtf8(); }
};

/// The results of reading, or trying to read, the logs of failed containers.
struct LogNotes {
    struct Note {
        Uid pod;
        std::optional<Timestamp> finished;
        bool isRead = false;
        std::shared_ptr<const LogClue> clue;
        QString lastLine;
        /// When to try again, for a log that could not be read for the moment.
        std::optional<Timestamp> retryAt;
    };

    QHash<QByteArray, Note> byContainer;
    /// The namespaces in which the role may not read logs, each until it is worth asking again.
    QHash<QString, Timestamp> forbiddenUntil;

    bool wasTried(const FailedRun &run, Timestamp now) const
    {
        return find(run, now) || forbiddenUntil.value(run.source.namespaceName) > now;
    }

    /// Null for a log that has not been tried, or is to be tried again.
    const Note *find(const FailedRun &run, Timestamp now) const
    {
        const auto note = byContainer.constFind(run.containerKey());
        const bool holds = note != byContainer.cend() && note->finished == run.finished &&
                           note->retryAt.value_or(now) >= now;
        return holds ? &*note : nullptr;
    }
};

} // namespace batchscope
