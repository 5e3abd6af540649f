#pragma once

#include "models/kubeconfig/context.h"

/// Which files hold which cluster's history. docs/history.md gives the rules.
namespace batchscope {

/// The facts about a context by which its history is found. It holds no secret.
struct HistoryOwner {
    QString context;
    QString sourceFile;
    QUrl server;
    QByteArray caPem;
    QString user; ///< The user's name in the kubeconfig. It has no bearing on where the history is.

    static HistoryOwner of(const QString &context, const QString &sourceFile, const Cluster &cluster,
                           const QString &user = {})
    {
        return {context, sourceFile, cluster.server, cluster.caPem, user};
    }
    /// The `RecordedSpan::what` of the spans in which this context recorded the moments.
    QString spanOfMoments() const;
};

inline constexpr QLatin1StringView momentsSpanPrefix("moments-of ");

/// Where one cluster's history is stored.
struct HistoryPlace {
    QString path; ///< The file that is written. Empty for history in memory.
    /// Empty if the cluster's UID is unknown. The address and CA then identify the cluster.
    QString clusterId;
    QString addressPath; ///< The file that is named after the context's address and CA.

    /// The files that hold this cluster's history but are named after an address. To find them, it opens
    /// every file in the folder that has such a name.
    QStringList strays() const;
    /// The strays, after `path` if that file exists.
    QStringList files() const;
    /// The process that writes `path` holds this lock.
    QString lockPath() const { return path + u".lock"_s; }
    bool operator==(const HistoryPlace &) const = default;
};

/// $XDG_DATA_HOME/batchscope/history.
QString historyFolder();
/// Makes the folder of a history file, for this user alone.
void makeFolderFor(const QString &historyPath);

/// Gives a history file, and the files beside it that are named after it, the mode 600.
void keepPrivate(const QString &historyPath);

/// The place of the cluster that the context last recorded. It reads only local files.
Result<HistoryPlace> lastHistoryPlace(const HistoryOwner &owner);
/// The place of the cluster that the context reaches at present. `clusterId` is empty if the cluster's UID
/// cannot be read.
Result<HistoryPlace> historyPlaceOf(const HistoryOwner &owner, const QString &clusterId);

/// Notes that the context reaches this cluster, so that `lastHistoryPlace` gives this cluster's place.
Result<void> rememberCluster(const HistoryOwner &owner, const QString &clusterId);
/// Notes which cluster a stray file's address and CA lead to. Call it before the file is renamed or merged,
/// so that contexts with that address and CA still find their history.
Result<void> rememberAddress(const QString &strayPath, const QString &clusterId);

} // namespace batchscope
