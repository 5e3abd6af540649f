#include "models/demo/demo.h"

#include "models/demo/fixedobjects.h"
#include "models/demo/joblives.h"
#include "models/demo/manifests.h"
#include "models/demo/operatorpage.h"
#include "models/demo/past.h"
#include "models/demo/pastadoption.h"
#include "models/demo/pastfailures.h"
#include "models/demo/pastusage.h"
#include "models/demo/queueobjects.h"
#include "models/demo/sensors.h"

#include <httplib.h>

namespace batchscope {

class Demo::SimulatedCluster
{
public:
    explicit SimulatedCluster(const demo::Profile &profile) : m_profile(profile) {}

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
        m_simulation.emplace(m_profile, systemNow());
        m_nodesAtStart = m_simulation->nodes();
        demo::publishCluster(m_api, m_profile, m_simulation->nodes());
        if (m_profile.hasStuckJobs) {
            demo::FixedObjects(u"demo-stuck-jobs.yaml"_s, systemNow()).publish(m_api);
            m_devices.emplace(u"demo-devices.yaml"_s, systemNow()).publish(m_api);
        }
        if (m_profile.hasMetrics)
            m_sensors.install(m_api, m_simulation->nodes());
        tick();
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
        const Timestamp now = systemNow();
        m_simulation->advanceTo(now);
        for (const demo::Job &job : m_simulation->takeChanges()) {
            m_lives.note(job);
            demo::publishJob(m_api, job);
            m_operator.note(job);
        }
        demo::publishQueues(m_api, m_profile, m_simulation->jobs());
        if (m_devices && m_ticks % ticksPerSample == 0)
            m_devices->renew(m_api, now);
        if (m_profile.hasMetrics && m_ticks++ % ticksPerSample == 0)
            m_sensors.sample(m_api, *m_simulation, now);
    }

    const demo::Profile &m_profile;
    ObjectApi m_api;
    demo::OperatorPage m_operator;
    demo::Sensors m_sensors;
    demo::JobLives m_lives;
    std::optional<demo::FixedObjects> m_devices;
    std::vector<demo::Node> m_nodesAtStart; ///< A copy, since the simulation's own change on another thread.
    std::optional<demo::Simulation> m_simulation;
    std::once_flag m_started;
    int m_ticks = 0;
    std::jthread m_ticker;
};

Demo::Demo()
{
    for (const demo::Profile &profile : demo::profiles())
        m_clusters.emplace('/' + profile.name.toStdString(), std::make_unique<SimulatedCluster>(profile));
    const auto serve = [this](const httplib::Request &request, httplib::Response &response) {
        const std::string prefix = request.path.substr(0, request.path.find('/', 1));
        if (const auto cluster = m_clusters.find(prefix); cluster != m_clusters.end())
            cluster->second->serve(request.path.substr(prefix.size()), request, response);
        else
            response.status = 404;
    };
    // All the clusters may be watched at once, and the watches of a closed context linger for a moment.
    m_server = std::make_unique<HttpServer>(serve, m_clusters.size() * HttpServer::usualThreads);
}

Demo::~Demo() = default;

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

Trends Demo::trendsOf(const QString &context, Timestamp now) const
{
    return m_clusters.at('/' + context.toStdString())->trends(now);
}

JobMemory Demo::memoryOf(const QString &context, Timestamp now) const
{
    return m_clusters.at('/' + context.toStdString())->memory(now);
}

PastFailures Demo::failuresOf(const QString &context, TimeRange range, Timestamp now)
{
    const auto profile = std::ranges::find(demo::profiles(), context, &demo::Profile::name);
    return profile == demo::profiles().end() ? PastFailures() : demo::inventFailures(*profile, range, now);
}

std::vector<Observation> Demo::pastOf(const QString &context, Timestamp now)
{
    const auto profile = std::ranges::find(demo::profiles(), context, &demo::Profile::name);
    return profile == demo::profiles().end() ? std::vector<Observation>() : demo::inventPast(*profile, now);
}

Recollection Demo::recollectionOf(const QString &context, Timestamp /*now*/)
{
    const auto profile = std::ranges::find(demo::profiles(), context, &demo::Profile::name);
    return profile == demo::profiles().end() ? Recollection() : Recollection{demo::inventRuns(*profile)};
}

UsageRows Demo::usageOf(const QString &context, Timestamp now)
{
    const auto profile = std::ranges::find(demo::profiles(), context, &demo::Profile::name);
    return profile == demo::profiles().end() ? UsageRows() : demo::inventUsage(*profile, now);
}

std::vector<ObjectEvent> Demo::eventsOf(const QString &context, const EventQuery &query, Timestamp end,
                                        Duration resolution)
{
    const auto profile = std::ranges::find(demo::profiles(), context, &demo::Profile::name);
    return profile == demo::profiles().end() ? std::vector<ObjectEvent>()
                                             : demo::inventEvents(*profile, query, end, resolution);
}

AdoptionRows Demo::adoptionOf(const QString &context, const Period &period, const QStringList &namespaces,
                              Timestamp now)
{
    const auto profile = std::ranges::find(demo::profiles(), context, &demo::Profile::name);
    return profile == demo::profiles().end() ? AdoptionRows{period}
                                             : demo::inventAdoption(*profile, period, namespaces, now);
}

} // namespace batchscope
