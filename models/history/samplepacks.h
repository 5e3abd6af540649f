#pragma once

#include "models/history/sqlite.h"
#include "models/support/series.h"

/// The table `packs`. A large cluster has millions of samples of its nodes, and a pack holds some hours of
/// one series in a tenth of their size. These functions report errors through `Sqlite::takeFailure`.
namespace batchscope {

struct StoredSample {
    qint64 time = 0;
    double low = 0;
    double high = 0;
    double sum = 0;
    double seconds = 0;
};

/// With `isTemporary`, it stands in for the one that an older file lacks, and the file stays as it is.
void createPackTable(Sqlite &sql, bool isTemporary);
/// Moves the samples of these series into packs, once a pack's time has been over for an hour. A packed value
/// is accurate to a 500th of the range between its pack's lowest and highest values.
void packSamples(Sqlite &sql, const QList<qint64> &series, Timestamp now);
/// Merges in the packs of the database that is attached as `other`, whose series must have been copied first.
/// Where both databases have a sample, the mean of the two is kept.
void copyPacksFromOther(Sqlite &sql);
/// Calls `take` with each packed sample that begins at or after `range.from`, and before `range.to`.
void readPackedSamples(Sqlite &sql, qint64 series, Duration resolution, TimeRange range,
                       const std::function<void(const StoredSample &)> &take);

} // namespace batchscope
