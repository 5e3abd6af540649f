// How a history database answers about past moments.
#include "models/history/database.h"
#include "models/history/momenttables.h"
#include "models/history/tiers.h"
#include "models/history/usagetables.h"

namespace batchscope {

Result<std::vector<TimeRange>> HistoryDatabase::stretches()
{
    std::vector<TimeRange> found =
        m_format == HistoryFormat::Empty ? std::vector<TimeRange>() : readStretches(m_sql);
    return m_sql.takeFailure().map([&] { return std::move(found); });
}

Result<std::vector<RecordedSpan>> HistoryDatabase::spansOf(const QString &prefix)
{
    std::vector<RecordedSpan> found = readSpans(m_sql, prefix);
    return m_sql.takeFailure().map([&] { return std::move(found); });
}

Result<bool> HistoryDatabase::isRecordedWithoutDetail(Timestamp at)
{
    const auto has = [&](const QString &what) {
        return m_sql.number("SELECT count(*) FROM spans WHERE what = ? AND ? BETWEEN started AND ended",
                            {what, seconds(at)}) > 0;
    };
    const bool isOld =
        m_format != HistoryFormat::Empty && has(RecordedSpan::objects) && !has(RecordedSpan::detail);
    return m_sql.takeFailure().map([isOld] { return isOld; });
}

void HistoryDatabase::addLoads(RecordedMoment &moment, Timestamp now)
{
    moment.loadStep = std::max(resolutionFor(moment.at, now), tiers[1].resolution);
    const Timestamp start = floorTo(moment.at, moment.loadStep);
    const TimeGrid slot{{start, start + moment.loadStep}, start, moment.loadStep, 1};
    using Load = RecordedMoment::Load;
    for (const auto &[name, part] : {std::pair(metric::nodeCpu, &Load::cores),
                                     {metric::nodeMemory, &Load::bytes},
                                     {metric::nodeGpu, &Load::gpuPercent}}) {
        for (const auto &[id, labels] : seriesOf(name)) {
            const Buckets sample = read({id}, slot, moment.loadStep, true);
            if (sample.seconds.front() > 0)
                moment.loads[labels.value(u"node"_s)].*part = sample.sums.front() / sample.seconds.front();
        }
    }
}

Result<std::optional<RecordedMoment>> HistoryDatabase::moment(Timestamp at, Timestamp now)
{
    std::optional<RecordedMoment> moment;
    if (m_format == HistoryFormat::Empty)
        return moment;

    // Read in one transaction, since the writer may merge a chain's rows meanwhile.
    m_sql.run("BEGIN");
    bool isDamaged = false;
    try {
        if (std::optional<MomentParts> parts = readMomentParts(m_sql, at))
            addLoads(moment.emplace(RecordedMoment{floorTo(at, 1s), *std::move(parts)}), now);
    } catch (const std::exception &) {
        isDamaged = true;
    }
    m_sql.run("COMMIT");
    return m_sql.takeFailure().and_then([&]() -> Result<std::optional<RecordedMoment>> {
        if (isDamaged)
            return fail(ErrorKind::Invalid, tr("its record of that time is damaged"));
        return std::move(moment);
    });
}

Result<std::vector<GpuHold>> HistoryDatabase::holdsOn(const QString &node, Timestamp at)
{
    std::vector<GpuHold> holds;
    if (m_format == HistoryFormat::Current) {
        m_sql.run("SELECT job, gpus, (SELECT text FROM texts WHERE id = namespace) FROM hold_rows"
                  " WHERE node = (SELECT id FROM texts WHERE text = ?) AND started <= ? AND coalesce(+ended "
                  "> ?, true)",
                  {node, seconds(at), seconds(at)}, [&](const QSqlQuery &row) {
                      holds.push_back({.job = row.value(0).toByteArray(),
                                       .namespaceName = row.value(2).toString(),
                                       .gpus = row.value(1).toDouble()});
                  });
    }
    return m_sql.takeFailure().map([&] { return std::move(holds); });
}

} // namespace batchscope
