// Which readers a collector has, and how they are wired.

#include "models/cluster/autoscalerdecoders.h"
#include "models/history/recorded.h"
#include "models/monitor/collector.h"
#include "models/nodes/gpureadings.h"
#include "models/readers/autoscalerpoller.h"
#include "models/readers/nodeexporterpoller.h"
#include "models/readers/nodemetricspoller.h"
#include "models/schedulers/schedulerlist.h"

#include <algorithm>

namespace batchscope {
namespace {

constexpr auto draGroup = "resource.k8s.io"_L1;
constexpr auto autoscalingGroup = "autoscaling.x-k8s.io"_L1;
constexpr auto karpenterGroup = "karpenter.sh"_L1;

template <typename Test>
std::vector<SchedulerInfo> schedulersThat(Test test)
{
    std::vector<SchedulerInfo> found;
    for (const SchedulerPlugin *scheduler : allSchedulers()) {
        if (std::invoke(test, scheduler->info()))
            found.push_back(scheduler->info());
    }
    return found;
}

QStringList fallbackNamespaces(const Context &context, const MonitorOptions &options)
{
    QStringList names = options.settings.namespaces + options.analysis.namespaces;
    if (names.isEmpty())
        names.append(context.defaultNamespace.isEmpty() ? u"default"_s : context.defaultNamespace);
    names += options.alsoInNamespaces;
    names.removeDuplicates();
    return names;
}

ResourceByFramework operatorWords(const Catalogue &catalogue)
{
    ResourceByFramework resources;
    for (const Framework &framework : catalogue.frameworks()) {
        if (!framework.operatorWord.isEmpty())
            resources.insert(framework.operatorWord, framework.resourceName);
    }
    return resources;
}

QSet<QString> groupsOfInterest(const Catalogue &catalogue)
{
    QSet<QString> groups{NodeMetricsPoller::group, draGroup,
                         autoscalingGroup,         karpenterGroup,
                         sources::customMetrics,   sources::externalMetrics};
    for (const SchedulerPlugin *scheduler : allSchedulers()) {
        for (const QString &group : scheduler->apiGroups())
            groups.insert(group);
    }
    for (const Framework &framework : catalogue.frameworks()) {
        if (!framework.builtIn)
            groups.insert(framework.group);
    }
    return groups;
}

} // namespace

Collector::Collector(ApiClient &client, const MonitorOptions &options)
    : m_label(ContextLabel::of(client.context().name, client.context().cluster, options.settings,
                               options.isDemo)),
      m_settings(options.analysis),
      m_fallbackNamespaces(fallbackNamespaces(client.context(), options)),
      m_waitsForTurn(options.waitsForTurn),
      m_isUnseen(options.isUnseen),
      m_isHidden(options.isHidden),
      m_showsForecasts(options.forecasts),
      m_environment{client, options.pacing, [&client] { return client.serverClock().now(); },
                    options.following, schemasWithSchedulers(options.ownerKeys)},
      m_catalogue(Catalogue::builtIn()),
      m_ownKinds(m_catalogue.addFromFile(options.frameworksFile)),
      m_snapshot(snapshotWithSchedulers(m_catalogue)),
      m_scraper(m_environment, options.settings, builtInTargetRules(), operatorWords(*m_snapshot.catalogue)),
      m_decoder(*m_snapshot.catalogue, allMarkReaders(), m_scraper.rules(),
                LogPatterns::withFile(options.logPatternsFile).value_or(LogPatterns::builtIn()),
                options.ownerKeys),
      m_link(m_environment),
      m_lookups(m_environment, m_snapshot, currentJobs(), m_link),
      m_logs(m_environment, m_snapshot, m_decoder.logPatterns()),
      m_logLookups(m_environment, m_snapshot, currentJobs(), m_logs),
      m_readers(m_environment, m_fallbackNamespaces),
      m_historyOwner(HistoryOwner::of(client.context().name, client.context().sourceFile,
                                      client.context().cluster, client.context().userName)),
      m_pinnedMetrics(pinnedMetrics(options.settings.boards)),
      m_whatIfs(client, std::bind_front(&Collector::copyInput, this))
{
    m_snapshot.clock = m_environment.clock;
    m_publishTimer.setSingleShot(true);
    m_publishTimer.callOnTimeout(this, &Collector::publish);
    m_laterTimer.setSingleShot(true);
    m_laterTimer.callOnTimeout(this, &Collector::publishSoon);
    connect(&m_readers, &ReaderSet::changed, this, &Collector::publishSoon);
    connect(&m_readers, &ReaderSet::refreshed, this, &Collector::publishLater);
    connect(&m_readers, &ReaderSet::reconnecting, this, [this] { m_identity->verify(); });

    auto &discovery = m_readers.add<DiscoveryPoller>(groupsOfInterest(*m_snapshot.catalogue));
    m_readers.addFeed({{{}, u"nodes"_s, u"v1"_s, false}, {}, tr("Nodes and what they offer")},
                      m_snapshot.nodes, std::bind_front(&Decoder::node, &m_decoder));
    auto &metrics = m_readers.add<NodeMetricsPoller>(m_snapshot);
    m_readers.addFeed({{{}, u"pods"_s, u"v1"_s}, {}, tr("Requests, and the GPUs that jobs hold")},
                      m_snapshot.pods, std::bind_front(&Decoder::pod, &m_decoder));
    // The job manager's configuration may name more kinds to read, so it is asked for early.
    addConfigurationReaders(Gate::Job);
    m_discovery = &discovery;
    m_events = &m_readers.add<EventsPoller>(m_snapshot);
    m_identity = &m_readers.add<IdentityPoller>(m_snapshot);
    for (size_t i = 0; i < allSchedulers().size(); ++i)
        allSchedulers()[i]->addQueueReaders(wiringOf(i));
    m_readers.addFeed({.resource = {u"scheduling.k8s.io"_s, u"priorityclasses"_s, u"v1"_s, false},
                       .purpose = tr("The order of jobs in the queues of schedulers that gate pods"),
                       .onlyWith = schedulersThat([](const SchedulerInfo &one) {
                           return one.id.gate == Gate::Pods && one.id.hasQueues;
                       }),
                       .optional = true},
                      m_snapshot.priorityClasses, std::bind_front(&Decoder::priorityClass, &m_decoder));
    for (const Framework &framework : m_catalogue.frameworks()) {
        if (framework.builtIn)
            m_snapshot.installed[framework.index] = true;
        if (!framework.isMadeOfPods())
            addJobFeed(framework);
    }
    addRuntimeFeeds();
    addDeviceFeeds();
    addAutoscalerReaders();
    addLoadReaders(options);
    addConfigurationReaders(Gate::Pods);
    if (options.history != HistoryUse::None)
        addHistory(options);
    if (options.forecasts || options.history == HistoryUse::Record)
        addForecaster(options);

    connect(&discovery, &DiscoveryPoller::discovered, this, &Collector::noteDiscovery);
    connect(&discovery, &DiscoveryPoller::discovered, &metrics, &NodeMetricsPoller::locate);
    connect(m_identity, &IdentityPoller::identified, this, &Collector::noteIdentity);
    connect(m_identity, &IdentityPoller::replaced, this, [this] {
        m_isReplaced = true;
        m_recordTimer.stop();
        emit clusterReplaced();
    });
    connect(&m_scraper, &Scraper::changed, this, &Collector::publishSoon);
    connect(&m_scraper, &Scraper::refreshed, this, &Collector::publishLater);
    connect(&m_link, &Link::statusChanged, this, [this] { emit linkChanged(m_link.status()); });
    connect(&m_link, &Link::cameUp, this, [this] {
        if (!m_waitsForTurn)
            proceed();
    });
    // Pause every reader while the server is unreachable. Only the link keeps asking, so that the server
    // meets no flood of requests when it returns.
    connect(&m_link, &Link::wentDown, this, [this](const Error &reason) {
        for (SourceReader *reader : m_readers.all())
            reader->pause(reason, m_link.status().lastContact);
        m_scraper.pause(reason);
        m_isRecordDue = true;
        if (m_recorder)
            m_recorder->noteOutage();
    });
    publishSoon();
}

void Collector::addHistory(const MonitorOptions &options)
{
    m_readers.addFeed({{{}, u"services"_s, u"v1"_s}, {}, tr("Services that jobs create")},
                      m_snapshot.services, std::bind_front(&Decoder::service, &m_decoder));

    m_recorder = std::make_unique<Recorder>(m_snapshot, m_analyser.jobs(), options, m_historyOwner,
                                            m_environment.client.serverClock(),
                                            std::bind_front(&LogReader::tailOf, &m_logs));
    connect(m_recorder.get(), &Recorder::changed, this, &Collector::publishSoon);
    for (const ApiMetricsPoller *poller : m_apiMetrics)
        connect(poller, &ApiMetricsPoller::observed, this,
                std::bind_front(&Recorder::observe, m_recorder.get()));
    connect(m_gpus, &GpuPoller::observed, this, std::bind_front(&Recorder::observe, m_recorder.get()));
    m_gpus->setKept(m_pinnedMetrics);
    if (options.history != HistoryUse::Record)
        return;
    connect(&m_scraper, &Scraper::observed, this, std::bind_front(&Recorder::observe, m_recorder.get()));
    connect(m_recorder.get(), &Recorder::refreshed, this, &Collector::publishLater);
    m_readers.enlist(m_logs);
    m_useSampler.emplace(m_environment, m_snapshot, currentJobs(), m_link);
    m_recordTimer.callOnTimeout(this, &Collector::recordInTurn);
    m_recordTimer.start(options.pacing.recordEvery);
}

void Collector::addForecaster(const MonitorOptions &options)
{
    Forecaster &forecaster = m_forecaster.emplace(
        m_snapshot, currentJobs(), std::bind_front(&Collector::copyInput, this), options.pacing);
    forecaster.setPast(options.inventRecollection);
    paceForecasts();
    connect(&forecaster, &Forecaster::refreshed, this, &Collector::publishSoon);
    if (m_recorder)
        connect(m_recorder.get(), &Recorder::wroteAllJobs, &forecaster, &Forecaster::rereadPast);
}

void Collector::addRuntimeFeeds()
{
    for (const auto &[plural, table] : {std::pair(u"trainingruntimes"_s, &m_snapshot.runtimes),
                                        {u"clustertrainingruntimes"_s, &m_snapshot.clusterRuntimes}}) {
        m_readers.addFeed({.resource = {u"trainer.kubeflow.org"_s, plural},
                           .purpose = tr("What a TrainJob asks for"),
                           .optional = true},
                          *table, std::bind_front(&Decoder::runtime, &m_decoder));
    }
}

void Collector::addDeviceFeeds()
{
    const auto add = [this](const QString &plural, const QString &purpose, auto &table, auto decode) {
        m_readers.addFeed({.resource = {draGroup, plural},
                           .preferredVersions = {u"v1"_s, u"v1beta2"_s, u"v1beta1"_s},
                           .purpose = purpose,
                           .optional = true},
                          table, std::bind_front(decode, &m_draDecoder));
    };
    DraTables &dra = m_snapshot.dra;
    add(u"resourceslices"_s, tr("The devices that DRA drivers offer"), dra.slices, &DraDecoder::slice);
    add(u"deviceclasses"_s, tr("Which devices a claim asks for"), dra.classes, &DraDecoder::deviceClass);
    add(u"resourceclaims"_s, tr("Who holds the devices of DRA drivers"), dra.claims, &DraDecoder::claim);
    add(u"resourceclaimtemplates"_s, tr("The devices that jobs will claim"), dra.templates,
        &DraDecoder::claimTemplate);
    add(u"devicetaintrules"_s, tr("The devices that are closed to claims"), dra.taintRules,
        &DraDecoder::taintRule);
}

void Collector::addAutoscalerReaders()
{
    AutoscalerTables &tables = m_snapshot.autoscalers;
    m_readers.addFeed({{autoscalingGroup, u"provisioningrequests"_s}, {}, tr("Whether a node may be coming")},
                      tables.provisioningRequests,
                      std::bind_front(&decodeProvisioningRequest, std::ref(m_decoder)));
    m_readers.addFeed({.resource = {karpenterGroup, u"nodeclaims"_s},
                       .purpose = tr("Whether Karpenter's nodes are coming"),
                       .optional = true},
                      tables.nodeClaims, std::bind_front(&decodeNodeClaim, std::ref(m_decoder)));
    m_readers.addFeed({.resource = {karpenterGroup, u"nodepools"_s},
                       .purpose = tr("The limits of Karpenter's pools"),
                       .optional = true},
                      tables.nodePools, std::bind_front(&decodeNodePool, std::ref(m_decoder)));
    m_readers.add<AutoscalerPoller>(m_snapshot);
}

void Collector::addLoadReaders(const MonitorOptions &options)
{
    setIdleThreshold(m_snapshot, m_settings.load.idlePercent);
    if (options.inventTrends)
        m_snapshot.trends = options.inventTrends(m_environment.clock());
    if (options.inventMemory)
        m_snapshot.memory = options.inventMemory(m_environment.clock());
    if (!options.settings.prometheus.address.isEmpty()) {
        m_prometheus = std::make_unique<Prometheus>(m_environment, m_snapshot, options.settings.prometheus,
                                                    operatorWords(m_catalogue));
        m_readers.enlist(*m_prometheus);
        m_readers.add<NodeExporterPoller>(m_snapshot, *m_prometheus);
    }
    m_apiMetrics.push_back(&m_readers.add<ApiMetricsPoller>(m_snapshot, sources::customMetrics));
    // Only charts show external metrics, and charts need history.
    if (options.history != HistoryUse::None)
        m_apiMetrics.push_back(&m_readers.add<ApiMetricsPoller>(m_snapshot, sources::externalMetrics));
    for (const ApiMetricsPoller *poller : m_apiMetrics)
        connect(m_discovery, &DiscoveryPoller::discovered, poller, &ApiMetricsPoller::locate);
    m_gpus = &m_readers.add<GpuPoller>(m_snapshot, currentJobs(), m_prometheus.get(), *m_apiMetrics.front());
}

SchedulerPlugin::Wiring Collector::wiringOf(size_t scheduler)
{
    return {m_readers, m_decoder, m_snapshot, m_snapshot.schedulers.at(scheduler), m_prometheus.get()};
}

void Collector::addConfigurationReaders(Gate gate)
{
    for (size_t i = 0; i < allSchedulers().size(); ++i) {
        if (allSchedulers()[i]->info().id.gate == gate)
            allSchedulers()[i]->addConfigurationReader(wiringOf(i));
    }
}

Feed &Collector::addJobFeed(const Framework &framework)
{
    const QString version = framework.builtIn ? framework.preferredVersions.first() : QString();
    Feed &feed =
        m_readers.addFeed({{framework.group, framework.plural, version},
                           framework.preferredVersions,
                           tr("%1 objects").arg(framework.name),
                           framework.onlyWhenManaged ? schedulersThat(&SchedulerInfo::queuesAnyKind)
                                                     : std::vector<SchedulerInfo>()},
                          m_snapshot.jobs[framework.index], [this, &framework](const JsonValue &object) {
                              return m_decoder.job(object, framework);
                          });
    m_jobFeeds.emplace_back(&feed, &framework);
    return feed;
}

void Collector::addExternalFrameworks(const Discovery &discovery)
{
    for (const QString &name : std::as_const(m_externalsAskedFor)) {
        const auto group = discovery.groups.find(name.section(u'.', 2));
        for (const Resource &resource :
             group == discovery.groups.end() ? std::vector<Resource>() : group->second.resources) {
            // OpenShift writes the resource's name where others write the kind.
            const QString wanted = name.section(u'.', 0, 0);
            const bool isIt = resource.version == name.section(u'.', 1, 1) &&
                              (resource.kind == wanted || resource.plural == wanted);
            if (!isIt || resource.plural.contains(u'/') || m_catalogue.findResource(resource.name()))
                continue;
            m_snapshot.jobs.emplace_back();
            m_snapshot.installed.emplace_back();
            if (m_recorder)
                m_snapshot.jobs.back().journalEverything();
            addJobFeed(m_catalogue.addExternal(resource, name)).resume();
        }
    }
    m_awaitsExternals = false;
}

void Collector::noteDiscovery(const Result<Discovery> &discovery)
{
    if (discovery)
        addExternalFrameworks(*discovery);
    m_readers.locate(discovery);
}

} // namespace batchscope
