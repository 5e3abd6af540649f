#include "models/demo/demo.h"

#include "models/demo/fixedobjects.h"
#include "models/demo/joblives.h"
#include "models/demo/manifests.h"
#include "models/demo/operatorpage.h"
#include "models/demo/past.h"
#include "models/demo/pastadoption.h"
#include "models/demo/pastfailures.h"
#include "models/demo/pastjobs.h"
#include "models/demo/pastusage.h"
#include "models/demo/queueobjects.h"
#include "models/demo/sensors.h"

#include <httplib.h>

namespace batchscope {

namespace {

/// Null if the context is not one of the demo's.
const demo::Profile *profileOf(const QString &context)
{
    const auto found = std::ranges::find(demo::profiles(), context, &demo::Profile::name);
    return found == demo::profiles().end() ? nullptr : &*found;
}

} // namespace

class Demo::SimulatedCluster
{
public:
    /// The simulation is run from `origin` on. With `stillAt`, it stops at that time.
    SimulatedCluster(const demo::Profile &profile, Timestamp origin, std::optional<Timestamp> stillAt = {})
        : m_profile(profile), m_origin(origin), m_stillAt(stillAt)
    {
    }

    void serve(const std::string &path, const httplib::Request &request, httplib::Response &response)
    {
        std::call_once(m_started, [this] { start(); });
        if (path == demo::OperatorPage::path)
            response.set_content(m_operator.text().toStdString(), "text/plain");
        else if (path.ends_with("/log"))
            m_lives.serveLog(QString::fromStdString(path).section(u'/', -2, -2), request, response);
        else if (const std::optional<QByteArray> answer = m_sensors.answer(path))
            response.set_content(answer->toStdString(), "application/octet-stream");
        else if (const std::optional<QByteArray> page = m_devices ? m_devices->answer(path) : std::nullopt)
            response.set_content(page->toStdString(), "application/octet-stream");
        else
            m_api.serve(path, request, response);
    }

    Trends trends(Timestamp now)
    {
        std::call_once(m_started, [this] { start(); });
        return m_sensors.trends(now);
    }

    JobMemory memory(Timestamp now)
    {
        std::call_once(m_started, [this] { start(); });
        JobMemory memory;
        demo::inventEndings(memory, m_profile, m_nodesAtStart, now);
        if (m_profile.hasMetrics)
            m_lives.addUses(memory, now);
        return memory;
    }

private:
    void start()
    {
        const Timestamp now = m_stillAt.value_or(systemNow());
        m_simulation.emplace(m_profile, m_origin);
        m_simulation->catchUpTo(now);
        m_nodesAtStart = m_simulation->nodes();
        demo::publishCluster(m_api, m_profile, m_simulation->nodes(), now);
        if (m_profile.hasStuckJobs) {
            demo::FixedObjects(u"demo-stuck-jobs.yaml"_s, now).publish(m_api);
            m_devices.emplace(u"demo-devices.yaml"_s, now).publish(m_api);
        }
        if (m_profile.hasMetrics)
            m_sensors.install(m_api, m_simulation->nodes());
        tick();
        if (m_stillAt)
            return;
        m_ticker = std::jthread([this](const std::stop_token &stop) {
            std::mutex unshared;
            std::unique_lock lock(unshared);
            std::condition_variable_any sleeper;
            while (!sleeper.wait_for(lock, stop, 1s, [&] { return stop.stop_requested(); }))
                tick();
        });
    }

    void tick()
    {
        constexpr int ticksPerSample = 15;
        const Timestamp now = m_stillAt.value_or(systemNow());
        m_simulation->advanceTo(now);
        for (const demo::Job &job : m_simulation->takeChanges()) {
            m_lives.note(job);
            demo::publishJob(m_api, job);
            m_operator.note(job);
        }
        demo::publishQueues(m_api, m_profile, m_simulation->jobs());
        if (m_ticks++ % ticksPerSample != 0)
            return;
        if (m_devices)
            m_devices->renew(m_api, now);
        if (m_profile.hasMetrics)
            m_sensors.sample(m_api, *m_simulation, now);
    }

    const demo::Profile &m_profile;
    Timestamp m_origin;
    std::optional<Timestamp> m_stillAt;
    ObjectApi m_api;
    demo::OperatorPage m_operator;
    demo::Sensors m_sensors;
    demo::JobLives m_lives;
    std::optional<demo::FixedObjects> m_devices;
    /// A copy, since the simulation's own nodes change on another thread.
    std::vector<demo::Node> m_nodesAtStart;
    std::optional<demo::Simulation> m_simulation;
    std::once_flag m_started;
    int m_ticks = 0;
    std::jthread m_ticker;
};

Demo::Demo()
{
    for (const demo::Profile &profile : demo::profiles())
        m_clusters.emplace('/' + profile.name.toStdString(),
                           std::make_shared<SimulatedCluster>(profile, m_begunAt));
    const auto serve = [this](const httplib::Request &request, httplib::Response &response) {
        const std::string prefix = request.path.substr(0, request.path.find('/', 1));
        if (const std::shared_ptr<SimulatedCluster> cluster = clusterAt(prefix))
            cluster->serve(request.path.substr(prefix.size()), request, response);
        else
            response.status = 404;
    };
    // All the clusters may be watched at once, and the watches of a closed context linger for a moment.
    m_server = std::make_unique<HttpServer>(serve, m_clusters.size() * HttpServer::usualThreads);
}

Demo::~Demo() = default;

std::shared_ptr<Demo::SimulatedCluster> Demo::clusterAt(const std::string &prefix) const
{
    if (const auto running = m_clusters.find(prefix); running != m_clusters.end())
        return running->second;
    const QStringList nameAndTime = QString::fromStdString(prefix).mid(1).split(u'@');
    const demo::Profile *profile = profileOf(nameAndTime.first());
    const Timestamp at(1s * nameAndTime.value(1).toUInt());
    if (!profile || at == Timestamp())
        return nullptr;

    const std::scoped_lock lock(m_stillMutex);
    if (const auto known = std::ranges::find(m_still, prefix, &decltype(m_still)::value_type::first);
        known != m_still.end())
        return known->second;
    constexpr size_t mostKept = 4;
    if (m_still.size() == mostKept)
        m_still.pop_front();
    // The demo's past repeats the same three hours of simulation, which bounds the work of catching up.
    constexpr Duration length = 3h;
    const Timestamp origin = at - ((at - m_begunAt) % length + length) % length;
    return m_still.emplace_back(prefix, std::make_shared<SimulatedCluster>(*profile, origin, at)).second;
}

Context Demo::contextAt(const QString &context, Timestamp at) const
{
    const QString server = m_server->url().value_or(QUrl()).toString();
    Context still{.name = context};
    still.cluster.server =
        QUrl(u"%1/%2@%3"_s.arg(server, context, QString::number(at.time_since_epoch() / 1s)));
    return still;
}

bool Demo::hasRecorded(Timestamp at, Timestamp now)
{
    return std::ranges::any_of(demo::recordedTimes(now),
                               [at](TimeRange span) { return at >= span.from && at <= span.to; });
}

Prices Demo::samplePrices()
{
    return {u"USD"_s, {{demo::profiles().front().pools.front().gpuModel(), 4}, {Prices::anyModel, 2}}};
}

void Demo::forEachPastJob(const QString &context, const QString &inName, Timestamp now,
                          const std::function<bool(PastJob)> &take)
{
    if (const demo::Profile *profile = profileOf(context))
        demo::inventPastJobs(
            *profile, now,
            [&inName](const JobRun &run) { return run.name.contains(inName, Qt::CaseInsensitive); }, take);
}

std::vector<PastJob> Demo::pastJobsOf(const QString &context, const PastJobQuery &query, Timestamp now)
{
    std::vector<PastJob> found;
    const auto isWanted = [&query](const JobRun &run) {
        return query.uid.isEmpty() ? run.name == query.name && run.namespaceName == query.namespaceName
                                   : run.uid == query.uid;
    };
    if (const demo::Profile *profile = profileOf(context))
        demo::inventPastJobs(*profile, now, isWanted, [&found](PastJob job) {
            found.push_back(std::move(job));
            return false;
        });
    return found;
}

std::vector<Context> Demo::contexts() const
{
    std::vector<Context> contexts;
    for (const demo::Profile &profile : demo::profiles()) {
        Context context{.name = profile.name};
        if (const Result<QUrl> &url = m_server->url())
            context.cluster.server = QUrl(url->toString() + u'/' + profile.name);
        else
            context.clusterProblem = url.error();
        contexts.push_back(context);
    }
    return contexts;
}

bool Demo::serves(const QUrl &server) const
{
    return m_server->url() && m_server->url()->authority() == server.authority();
}

Board Demo::sampleBoard()
{
    return {tr("Weekly review"),
            {{.chart = u"adoption"_s, .isWide = true},
             {.query = {.metric = metric::jobs,
                        .filter = {{u"state"_s, u"queued"_s}},
                        .groupBy = {u"job_namespace"_s}},
              .title = tr("Queued jobs by team")},
             {.query = {.metric = metric::poolCpu, .aggregation = Aggregation::Maximum},
              .title = tr("CPU of the busiest pool")}}};
}

Trends Demo::trendsOf(const QUrl &server, Timestamp now) const
{
    const std::shared_ptr<SimulatedCluster> cluster = clusterAt(server.path().toStdString());
    return cluster ? cluster->trends(now) : Trends();
}

JobMemory Demo::memoryOf(const QUrl &server, Timestamp now) const
{
    const std::shared_ptr<SimulatedCluster> cluster = clusterAt(server.path().toStdString());
    return cluster ? cluster->memory(now) : JobMemory();
}

PastFailures Demo::failuresOf(const QString &context, TimeRange range, Timestamp now)
{
    const demo::Profile *profile = profileOf(context);
    return !profile ? PastFailures() : demo::inventFailures(*profile, range, now);
}

std::vector<Observation> Demo::pastOf(const QString &context, Timestamp now)
{
    const demo::Profile *profile = profileOf(context);
    return !profile ? std::vector<Observation>() : demo::inventPast(*profile, now);
}

Recollection Demo::recollectionOf(const QString &context, Timestamp /*now*/)
{
    const demo::Profile *profile = profileOf(context);
    return !profile ? Recollection() : Recollection{demo::inventRuns(*profile)};
}

UsageRows Demo::usageOf(const QString &context, Timestamp now)
{
    const demo::Profile *profile = profileOf(context);
    if (!profile)
        return {};
    UsageRows rows = demo::inventUsage(*profile, now);
    demo::inventAttempts(rows, *profile);
    return rows;
}

std::vector<ObjectEvent> Demo::eventsOf(const QString &context, const EventQuery &query, Timestamp end,
                                        Duration resolution)
{
    const demo::Profile *profile = profileOf(context);
    return !profile ? std::vector<ObjectEvent>() : demo::inventEvents(*profile, query, end, resolution);
}

AdoptionRows Demo::adoptionOf(const QString &context, const Period &period, const QStringList &namespaces,
                              Timestamp now)
{
    const demo::Profile *profile = profileOf(context);
    return !profile ? AdoptionRows{period} : demo::inventAdoption(*profile, period, namespaces, now);
}

} // namespace batchscope
