#pragma once

#include "models/kubeconfig/context.h"

/// Which files hold which cluster's history. docs/history.md gives the rules.
namespace batchscope {

/// A context, as far as its history goes. It holds no secret.
struct HistoryOwner {
    QString context;
    QString sourceFile;
    QUrl server;
    QByteArray caPem;
    QString user; ///< Its name in the kubeconfig. It has no bearing on where the history is.

    static HistoryOwner of(const QString &context, const QString &sourceFile, const Cluster &cluster,
                           const QString &user = {})
    {
        return {context, sourceFile, cluster.server, cluster.caPem, user};
    }
    /// The `what` of the spans in which it recorded the moments.
    QString spanOfMoments() const;
};

inline constexpr QLatin1StringView momentsSpanPrefix("moments-of ");

struct HistoryPlace {
    QString path;        ///< Where it is written. Empty for history in memory.
    QString clusterId;   ///< Empty where the address and CA stand in for it.
    QString addressPath; ///< The file that is named after the context's address and CA.

    /// Files of this cluster that are named after an address. It opens each such file in the folder.
    QStringList strays() const;
    /// Those that exist, of `path` and the strays.
    QStringList files() const;
    /// Its writer holds this lock.
    QString lockPath() const { return path + u".lock"_s; }
    bool operator==(const HistoryPlace &) const = default;
};

/// $XDG_DATA_HOME/batchscope/history.
QString historyFolder();
/// Makes the folder of a history file, for this user alone.
void makeFolderFor(const QString &historyPath);

/// Gives a history file, and the files beside it that are named after it, the mode 600.
void keepPrivate(const QString &historyPath);

/// Of the cluster that the context last recorded. It contacts nobody.
Result<HistoryPlace> lastHistoryPlace(const HistoryOwner &owner);
/// Of the cluster that the context reaches now. `clusterId` is empty if that cannot be read.
Result<HistoryPlace> historyPlaceOf(const HistoryOwner &owner, const QString &clusterId);

/// From now on `lastHistoryPlace` gives this cluster's place.
Result<void> rememberCluster(const HistoryOwner &owner, const QString &clusterId);
/// Before a stray file loses its name: contexts with that address and CA go on finding its cluster.
Result<void> rememberAddress(const QString &strayPath, const QString &clusterId);

} // namespace batchscope
