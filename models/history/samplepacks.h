#pragma once

#include "models/history/sqlite.h"
#include "models/support/series.h"

/// The table `packs`. A large cluster has millions of samples of its nodes, and a pack holds some hours of
/// one series in a tenth of their size. Each function leaves its failure in the connection.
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
/// Moves the samples of these series into packs, as far as their time is well over. Their values are then
/// right to a 500th of the range within a pack.
void packSamples(Sqlite &sql, const QList<qint64> &series, Timestamp now);
/// From the database that is attached as `other`, whose series we must have. Where both have a sample, their
/// mean stays.
void copyPacksFromOther(Sqlite &sql);
/// Those that begin within the range, whose end is left out.
void readPackedSamples(Sqlite &sql, qint64 series, Duration resolution, TimeRange range,
                       const std::function<void(const StoredSample &)> &take);

} // namespace batchscope
