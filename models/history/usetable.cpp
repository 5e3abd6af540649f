#include "models/history/usetable.h"

#include "models/history/tiers.h"

#include <QDataStream>
#include <QVariant>

#include <cmath>
#include <span>

namespace batchscope {

namespace {

/// A slot is stored as one byte, which runs from 0 to this value for the busiest slot.
constexpr float useSteps = 250;
constexpr quint8 unsampledSlot = 255;

QVariant packed(const ResourceUse &use, size_t slotsInUse)
{
    if (use.sampledSlots() == 0)
        return {};
    const auto busiest = float(use.busiest());
    QByteArray bytes;
    QDataStream stream(&bytes, QIODevice::WriteOnly);
    stream.setFloatingPointPrecision(QDataStream::SinglePrecision);
    stream << use.requested << use.highestShare << busiest;
    for (const float mean : std::span(use.means).first(slotsInUse))
        stream << (std::isnan(mean) ? unsampledSlot
                                    : quint8(busiest > 0 ? qRound(useSteps * mean / busiest) : 0));
    return bytes;
}

ResourceUse unpacked(const QVariant &column)
{
    ResourceUse use{.samplesInLastSlot = 1};
    float busiest = 0;
    QDataStream stream(column.toByteArray());
    stream.setFloatingPointPrecision(QDataStream::SinglePrecision);
    stream >> use.requested >> use.highestShare >> busiest;
    for (size_t slot = 0; slot < ResourceUse::slotCount && !stream.atEnd(); ++slot) {
        quint8 steps = 0;
        stream >> steps;
        use.means.at(slot) = steps == unsampledSlot ? NAN : busiest * float(steps) / useSteps;
    }
    return use;
}

std::shared_ptr<const JobUse> useIn(const QSqlQuery &row)
{
    int column = 1;
    const auto next = [&] { return row.value(column++); };
    const auto time = [&] { return Timestamp(1s * next().toLongLong()); };
    JobUse use{.life = {time(), time()},
               .step = std::max<Duration>(1s * next().toLongLong(), 1s),
               .watched = 1s * next().toLongLong(),
               .gpus = unpacked(next()),
               .cpu = unpacked(next()),
               .memory = unpacked(next())};
    if (const QVariant share = next(); !share.isNull())
        use.gpuMemoryShare = share.toFloat();
    if (!row.isNull(column))
        use.longestLag = {
            next().toString(), next().toString(), {time(), time()}, next().toFloat(), next().toFloat()};
    return std::make_shared<const JobUse>(std::move(use));
}

} // namespace

void createUseTable(Sqlite &sql, bool isTemporary)
{
    sql.createTable(
        "uses (job TEXT PRIMARY KEY, started INTEGER NOT NULL, ended INTEGER NOT NULL, step INTEGER, "
        "watched INTEGER,"
        " gpus BLOB, cpu BLOB, memory BLOB, gpu_memory_share REAL, lag_node TEXT, lag_device TEXT, "
        "lag_started INTEGER,"
        " lag_ended INTEGER, lag_percent REAL, lag_peers_percent REAL) WITHOUT ROWID",
        isTemporary);
}

void writeUses(Sqlite &sql, const OutcomeRows &rows)
{
    for (const auto &[job, use] : rows.uses) {
        // A process that has taken over may have watched less of the job than the one before it.
        if (sql.number("SELECT watched FROM uses WHERE job = ?", {QString::fromUtf8(job)}) >
            seconds(use->watched))
            continue;
        const size_t inUse = std::min(use->slotsInUse(), ResourceUse::slotCount);
        const LaggingGpu lag = use->longestLag.value_or(LaggingGpu());
        const auto ifLagging = [&use = use](const QVariant &value) {
            return use->longestLag ? value : QVariant();
        };
        sql.run("INSERT OR REPLACE INTO uses VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                {QString::fromUtf8(job), seconds(use->life.from), seconds(use->life.to), seconds(use->step),
                 seconds(use->watched), packed(use->gpus, inUse), packed(use->cpu, inUse),
                 packed(use->memory, inUse),
                 use->gpuMemoryShare ? QVariant(double(*use->gpuMemoryShare)) : QVariant(),
                 ifLagging(lag.node), ifLagging(lag.device), ifLagging(seconds(lag.span.from)),
                 ifLagging(seconds(lag.span.to)), ifLagging(double(lag.percent)),
                 ifLagging(double(lag.peersPercent))});
    }
}

void copyUsesFromOther(Sqlite &sql)
{
    sql.run("INSERT OR REPLACE INTO main.uses SELECT * FROM other.uses AS theirs WHERE NOT EXISTS"
            " (SELECT 1 FROM main.uses WHERE job = theirs.job AND watched >= theirs.watched)");
}

void deleteUsesBefore(Sqlite &sql, Timestamp horizon)
{
    sql.run("DELETE FROM uses WHERE ended < ?", {seconds(horizon)});
}

void recallUses(Sqlite &sql, JobMemory &memory)
{
    sql.run("SELECT * FROM uses WHERE job IN (SELECT uid FROM runs WHERE ended IS NULL)", {},
            [&](const QSqlQuery &row) { memory.uses.insert(row.value(0).toByteArray(), useIn(row)); });
}

std::shared_ptr<const JobUse> readUseOf(Sqlite &sql, const Uid &job)
{
    std::shared_ptr<const JobUse> use;
    sql.run("SELECT * FROM uses WHERE job = ?", {QString::fromUtf8(job)},
            [&](const QSqlQuery &row) { use = useIn(row); });
    return use;
}

} // namespace batchscope
