#include "models/history/samplepacks.h"

#include "models/history/tiers.h"

#include <map>

namespace batchscope {

namespace {

constexpr double packSteps = 255;

qint64 secondsPerPack(qint64 resolution)
{
    return seconds(resolution < seconds(1h) ? 6h : 24h);
}

/// By their time.
using PackedSamples = std::map<qint64, StoredSample>;

/// Calls `take` with each sample in a row of `packs`. The row has a byte for the mean, the lowest and the
/// highest value of each slot, in steps from the row's `low` to its `high`. If some slots were not recorded
/// in full, `covered` has a byte for the share of each slot that was.
void forEachIn(const QSqlQuery &row, qint64 resolution, const std::function<void(const StoredSample &)> &take)
{
    const qint64 start = row.value(0).toLongLong();
    const double low = row.value(1).toDouble();
    const double step = (row.value(2).toDouble() - low) / packSteps;
    const QByteArray values = row.value(3).toByteArray();
    const QByteArray covered = row.value(4).toByteArray();
    for (qsizetype slot = 0; slot < values.size() / 3; ++slot) {
        const double length =
            double(resolution) * (slot < covered.size() ? quint8(covered[slot]) / packSteps : 1);
        const auto value = [&](qsizetype which) { return low + step * quint8(values[3 * slot + which]); };
        if (length > 0)
            take({start + slot * resolution, value(1), value(2), value(0) * length, length});
    }
}

void addTo(PackedSamples &samples, const StoredSample &more)
{
    const auto [known, isNew] = samples.try_emplace(more.time, more);
    if (StoredSample &sample = known->second; !isNew)
        sample = {more.time, std::min(sample.low, more.low), std::max(sample.high, more.high),
                  sample.sum + more.sum, sample.seconds + more.seconds};
}

void writePack(Sqlite &sql, qint64 series, qint64 resolution, qint64 start, PackedSamples samples)
{
    // Keep what the pack holds already. A merged file or a late write can bring samples for an existing pack.
    sql.run("SELECT time, low, high, samples, covered FROM packs WHERE series = ? AND resolution = ? AND "
            "time = ?",
            {series, resolution, start}, [&](const QSqlQuery &row) {
                forEachIn(row, resolution, std::bind_front(addTo, std::ref(samples)));
            });

    double low = samples.begin()->second.low;
    double high = low;
    for (const auto &[time, sample] : samples) {
        low = std::min(low, sample.low);
        high = std::max(high, sample.high);
    }
    const auto stepsOf = [](double share) {
        return char(quint8(std::clamp(std::round(packSteps * share), 0.0, packSteps)));
    };
    const auto byteOf = [&](double value) { return stepsOf(high > low ? (value - low) / (high - low) : 0); };

    const qsizetype count = (samples.rbegin()->first - start) / resolution + 1;
    QByteArray values(3 * count, 0);
    QByteArray covered(count, 0);
    for (const auto &[time, sample] : samples) {
        const qsizetype slot = (time - start) / resolution;
        values[3 * slot] = byteOf(sample.sum / sample.seconds);
        values[3 * slot + 1] = byteOf(sample.low);
        values[3 * slot + 2] = byteOf(sample.high);
        covered[slot] = stepsOf(std::max(sample.seconds / double(resolution), 1 / packSteps));
    }
    sql.run("INSERT OR REPLACE INTO packs (series, resolution, time, ended, low, high, samples, covered) "
            "VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
            {series, resolution, start, start + count * resolution, low, high, values,
             covered.count(stepsOf(1)) == count ? QVariant() : QVariant(covered)});
}

/// Returns how many samples it moved.
int packSeries(Sqlite &sql, qint64 series, qint64 resolution, Timestamp now)
{
    const qint64 length = secondsPerPack(resolution);
    const qint64 end = seconds(floorTo(now - 1h, 1s * length));
    std::map<qint64, PackedSamples> byPack;
    sql.run("SELECT time, low, high, sum, seconds FROM samples WHERE series = ? AND resolution = ? AND time "
            "< ? AND seconds > 0",
            {series, resolution, end}, [&](const QSqlQuery &row) {
                const qint64 time = row.value(0).toLongLong();
                byPack[time - time % length][time] = {time, row.value(1).toDouble(), row.value(2).toDouble(),
                                                      row.value(3).toDouble(), row.value(4).toDouble()};
            });
    for (auto &[start, samples] : byPack)
        writePack(sql, series, resolution, start, std::move(samples));
    return byPack.empty() ? 0
                          : sql.run("DELETE FROM samples WHERE series = ? AND resolution = ? AND time < ?",
                                    {series, resolution, end});
}

} // namespace

void createPackTable(Sqlite &sql, bool isTemporary)
{
    sql.createTable(
        "packs (series INTEGER NOT NULL, resolution INTEGER NOT NULL, time INTEGER NOT NULL, ended INTEGER "
        "NOT NULL, low REAL,"
        " high REAL, samples BLOB, covered BLOB, PRIMARY KEY (series, resolution, time)) WITHOUT ROWID",
        isTemporary);
}

void packSamples(Sqlite &sql, const QList<qint64> &series, Timestamp now)
{
    // Limit the work of one call. A file of an earlier format may have weeks of unpacked samples, and
    // recording must not wait for all of them.
    qint64 mostAtOnce = 2'000'000;
    for (auto one = series.begin(); one != series.end() && mostAtOnce > 0; ++one) {
        for (const Tier &tier : {tiers[1], tiers[2]})
            mostAtOnce -= packSeries(sql, *one, seconds(tier.resolution), now);
    }
}

void copyPacksFromOther(Sqlite &sql)
{
    sql.run("SELECT time, low, high, samples, covered, ours.id, resolution FROM other.packs JOIN "
            "other.series AS theirs ON theirs.id = series"
            " JOIN main.series AS ours USING (metric, labels)",
            {}, [&sql](const QSqlQuery &row) {
                const qint64 resolution = row.value(6).toLongLong();
                PackedSamples samples;
                forEachIn(row, resolution, std::bind_front(addTo, std::ref(samples)));
                if (!samples.empty())
                    writePack(sql, row.value(5).toLongLong(), resolution, row.value(0).toLongLong(), samples);
            });
}

void readPackedSamples(Sqlite &sql, qint64 series, Duration resolution, TimeRange range,
                       const std::function<void(const StoredSample &)> &take)
{
    const qint64 from = seconds(range.from);
    const qint64 last = seconds(range.to - 1ms);
    sql.run("SELECT time, low, high, samples, covered FROM packs WHERE series = ? AND resolution = ? AND "
            "time BETWEEN ? AND ?",
            {series, seconds(resolution), from - from % secondsPerPack(seconds(resolution)), last},
            [&](const QSqlQuery &row) {
                forEachIn(row, seconds(resolution), [&](const StoredSample &sample) {
                    if (sample.time >= from && sample.time <= last)
                        take(sample);
                });
            });
}

} // namespace batchscope
