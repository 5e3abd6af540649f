#include "models/history/jobtables.h"

#include "models/history/failuretables.h"
#include "models/history/texts.h"

namespace batchscope {

namespace {

QByteArray selectJobs(const char *rest)
{
    return "SELECT uid, resource, namespace, name, queue, labels, created, started, ended, failed, "
           "succeeded, owner, gpus, requests, story"
           " FROM run_rows WHERE " +
           QByteArray(rest);
}

/// Empty if the column is NULL or damaged. A job is still worth showing without its story or requests.
template <typename Value>
std::optional<Value> unpackIfWhole(const QVariant &column)
{
    try {
        return column.isNull() ? std::nullopt : std::optional(unpack<Value>(column.toByteArray()));
    } catch (const protozero::exception &) {
        return std::nullopt;
    }
}

JobStory storyIn(const QVariant &column)
{
    const std::optional<JobStory> story = unpackIfWhole<JobStory>(column);
    return story && story->isPossible() ? *story : JobStory();
}

/// A job's requests as they are stored. With this wrapper the packed bytes are never empty, which SQLite's
/// driver would take for NULL.
struct StoredRequests {
    ResourceList amounts;
};

} // namespace

template <>
struct Packing<StoredRequests> {
    static auto fields(auto &it) { return std::tie(it.amounts); }
};

namespace {

class JobReader
{
public:
    explicit JobReader(Sqlite &sql) : m_sql(sql), m_text(sql) {}

    PastJob jobIn(const QSqlQuery &row)
    {
        PastJob job{{.uid = row.value(0).toByteArray(),
                     .resource = m_text(row, 1),
                     .namespaceName = m_text(row, 2),
                     .name = row.value(3).toString(),
                     .queue = m_text(row, 4),
                     .labels = m_text(row, 5),
                     .created = timeIn(row, 6),
                     .started = timeIn(row, 7),
                     .ended = timeIn(row, 8),
                     .failed = row.value(9).toBool(),
                     .owner = m_text.find(row, 11)}};
        job.state = job.run.failed           ? JobState::Failed
                    : row.value(10).toBool() ? JobState::Succeeded
                                             : JobState::Unknown;
        if (!row.isNull(12))
            job.gpus = row.value(12).toLongLong();
        if (!row.isNull(13))
            job.requests = requestsNumbered(row.value(13).toLongLong());
        job.story = storyIn(row.value(14));
        return job;
    }

private:
    std::optional<ResourceList> requestsNumbered(qint64 number)
    {
        if (!m_requests.contains(number)) {
            m_sql.run("SELECT text FROM texts WHERE id = ?", {number}, [&](const QSqlQuery &row) {
                if (const std::optional<StoredRequests> stored = unpackIfWhole<StoredRequests>(row.value(0)))
                    m_requests.insert(number, stored->amounts);
            });
        }
        return m_requests.value(number);
    }

    Sqlite &m_sql;
    TextReader m_text;
    QHash<qint64, std::optional<ResourceList>> m_requests;
};

} // namespace

void writeStories(Sqlite &sql, const std::vector<StoryUpdate> &updates)
{
    TextNumbers numbers(sql);
    for (const auto &[job, gpus, requests, step] : updates) {
        const QString uid = QString::fromUtf8(job);
        const QVariant ofGpus = gpus ? QVariant(*gpus) : QVariant();
        const QVariant ofRequests = requests ? numbers.ofBytes(pack(StoredRequests{*requests})) : QVariant();
        std::optional<JobStory> story;
        bool hasSize = true;
        sql.run("SELECT story, coalesce(?, gpus) IS gpus AND coalesce(?, requests) IS requests FROM run_rows "
                "WHERE uid = ?",
                {ofGpus, ofRequests, uid}, [&](const QSqlQuery &row) {
                    story = storyIn(row.value(0));
                    hasSize = row.value(1).toBool();
                });
        if (story && (story->add(step) || !hasSize))
            sql.run("UPDATE run_rows SET story = ?, gpus = coalesce(?, gpus), requests = coalesce(?, "
                    "requests) WHERE uid = ?",
                    {pack(*story), ofGpus, ofRequests, uid});
    }
}

std::vector<PastJob> readJobs(Sqlite &sql, const PastJobQuery &query)
{
    static const QByteArray byUid = selectJobs("uid = ?");
    static const QByteArray byName = selectJobs("name = ? ORDER BY created DESC");

    JobReader reader(sql);
    std::vector<PastJob> found;
    const bool isByName = query.uid.isEmpty();
    sql.run((isByName ? byName : byUid).constData(), {isByName ? query.name : QString::fromUtf8(query.uid)},
            [&](const QSqlQuery &row) {
                PastJob job = reader.jobIn(row);
                // A name can be used again and again, and only the last job of each kind is wanted.
                const auto isOfItsKind = [&job](const PastJob &other) {
                    return other.run.resource == job.run.resource;
                };
                if (!isByName || (job.run.namespaceName == query.namespaceName &&
                                  std::ranges::none_of(found, isOfItsKind)))
                    found.push_back(std::move(job));
            });
    return found;
}

void readEndedJobs(Sqlite &sql, const QString &inName, const std::function<bool(PastJob)> &take)
{
    static const QByteArray select =
        selectJobs("ended IS NOT NULL AND instr(name, coalesce(lower(?), '')) ORDER BY ended DESC");
    JobReader reader(sql);
    sql.runWhile(select.constData(), {inName}, [&](const QSqlQuery &row) {
        PastJob job = reader.jobIn(row);
        if (job.run.failed)
            readFailureOf(sql, job);
        return take(std::move(job));
    });
}

} // namespace batchscope
