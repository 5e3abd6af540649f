#include "models/monitor/collector.h"

#include "models/cluster/recordsink.h"
#include "models/monitor/discoverypoller.h"
#include "models/monitor/kueueconfigpoller.h"
#include "models/monitor/nodemetricspoller.h"

namespace batchscope {
namespace {

constexpr auto volcanoGroup = "scheduling.volcano.sh"_L1;

QStringList fallbackNamespaces(const Context &context, const MonitorOptions &options)
{
    QStringList names = options.fallbackNamespaces + options.analysis.namespaces;
    if (names.isEmpty())
        names.append(context.defaultNamespace.isEmpty() ? u"default"_s : context.defaultNamespace);
    names.removeDuplicates();
    return names;
}

QSet<QString> groupsOfInterest(const Catalogue &catalogue)
{
    QSet<QString> groups{NodeMetricsPoller::group, KueueConfigPoller::group, volcanoGroup};
    for (const Framework &framework : catalogue.frameworks) {
        if (!framework.builtIn)
            groups.insert(framework.group);
    }
    return groups;
}

} // namespace

template <typename Reader, typename... Arguments>
Reader &Collector::addReader(Arguments &&...arguments)
{
    auto reader = std::make_unique<Reader>(m_environment, std::forward<Arguments>(arguments)...);
    Reader &added = *reader;
    connect(&added, &SourceReader::changed, this, &Collector::publishSoon);
    m_readers.push_back(std::move(reader));
    return added;
}

template <typename Table, typename Decode>
Feed &Collector::addFeed(const Wanted &wanted, Table &table, Decode decode)
{
    const QString name = wanted.resource.name();
    Feed &feed = addReader<Feed>(SourceDescription{name, wanted.purpose, tr("list and watch %1").arg(name)},
                                 m_fallbackNamespaces, [&table, decode](const QString &inNamespace) {
                                     return std::make_unique<RecordSink<Table>>(table, inNamespace, decode);
                                 });
    if (wanted.resource.version.isEmpty())
        m_discoveredFeeds.emplace_back(&feed, wanted);
    else
        feed.locate(wanted.resource);
    return feed;
}

Collector::Collector(const Context &context, const MonitorOptions &options)
    : m_label{context.name, options.isDemo, context.cluster.insecure},
      m_settings(options.analysis),
      m_fallbackNamespaces(fallbackNamespaces(context, options)),
      m_client(context, options.plugin, options.clock),
      m_environment{m_client, options.pacing, options.clock, options.following},
      m_decoder(*m_snapshot.catalogue),
      m_link(m_environment)
{
    m_publishTimer.setSingleShot(true);
    m_publishTimer.callOnTimeout(this, &Collector::publish);

    auto &discovery = addReader<DiscoveryPoller>(groupsOfInterest(*m_snapshot.catalogue));
    addFeed({{{}, u"nodes"_s, u"v1"_s, false}, {}, tr("Nodes and what they offer")}, m_snapshot.nodes,
            std::bind_front(&Decoder::node, &m_decoder));
    auto &metrics = addReader<NodeMetricsPoller>(m_snapshot);
    addFeed({{{}, u"pods"_s, u"v1"_s}, {}, tr("Requests, and the GPUs that jobs hold")}, m_snapshot.pods,
            std::bind_front(&Decoder::pod, &m_decoder));
    auto &kueue = addReader<KueueConfigPoller>(m_snapshot);
    addFeed({{KueueConfigPoller::group, u"workloads"_s},
             {u"v1beta2"_s, u"v1beta1"_s},
             tr("Which jobs Kueue queues")},
            m_snapshot.workloads, std::bind_front(&Decoder::workload, &m_decoder));
    addFeed({{volcanoGroup, u"podgroups"_s}, {}, tr("Which jobs Volcano queues")}, m_snapshot.podGroups,
            std::bind_front(&Decoder::podGroup, &m_decoder));
    addJobFeeds();

    connect(&discovery, &DiscoveryPoller::discovered, this, &Collector::noteDiscovery);
    connect(&discovery, &DiscoveryPoller::discovered, &metrics, &NodeMetricsPoller::locate);
    connect(&discovery, &DiscoveryPoller::discovered, &kueue, &KueueConfigPoller::locate);
    connect(&m_link, &Link::statusChanged, this, [this] { emit linkChanged(m_link.status()); });
    connect(&m_link, &Link::cameUp, this, [this] {
        for (const auto &reader : m_readers)
            reader->resume();
        publishSoon();
    });
    // While the server is away only the link asks, so that its return meets no storm.
    connect(&m_link, &Link::wentDown, this, [this](const Error &reason) {
        for (const auto &reader : m_readers)
            reader->pause(reason, m_link.status().lastContact);
    });
    publishSoon();
}

void Collector::addJobFeeds()
{
    for (const Framework &framework : m_snapshot.catalogue->frameworks) {
        if (framework.builtIn)
            m_snapshot.installed[framework.index] = true;
        if (!framework.isCounted())
            continue;
        const QString version = framework.builtIn ? framework.preferredVersions.first() : QString();
        const Feed &feed =
            addFeed({{framework.group, framework.plural, version},
                     framework.preferredVersions,
                     tr("%1 objects").arg(framework.name)},
                    m_snapshot.jobs[framework.index],
                    [this, &framework](const JsonValue &object) { return m_decoder.job(object, framework); });
        m_jobFeeds.emplace_back(&feed, &framework);
    }
}

void Collector::noteDiscovery(const Result<Discovery> &discovery)
{
    const auto find = [&](const QString &group, const QString &plural, const QStringList &preferred) {
        return discovery.and_then(
            [&](const Discovery &found) { return found.find(group, plural, preferred); });
    };
    for (const auto &[feed, wanted] : m_discoveredFeeds)
        feed->locate(find(wanted.resource.group, wanted.resource.plural, wanted.preferredVersions));

    for (const Framework &framework : m_snapshot.catalogue->frameworks) {
        if (framework.builtIn || framework.isCounted())
            continue;
        const Result<Resource> resource = find(framework.group, framework.plural, {});
        const bool known = resource || resource.error().kind == ErrorKind::NotFound;
        m_snapshot.installed[framework.index] = known ? std::optional(resource.has_value()) : std::nullopt;
    }
}

void Collector::setAnalysisSettings(const AnalysisSettings &settings)
{
    m_settings = settings;
    m_publishTimer.start(0);
}

void Collector::publishSoon()
{
    if (!m_publishTimer.isActive())
        m_publishTimer.start(int(m_earliestPublish.remainingTime()));
}

void Collector::publish()
{
    m_snapshot.sources.clear();
    for (const auto &reader : m_readers)
        m_snapshot.sources.push_back(reader->source());
    for (const auto &[feed, framework] : m_jobFeeds)
        m_snapshot.installed[framework->index] = feed->isInstalled();

    auto analysis = std::make_shared<Analysis>(analyse(m_snapshot, m_settings, m_environment.clock()));
    analysis->context = m_label;
    analysis->link = m_link.status();
    m_earliestPublish.setRemainingTime(m_environment.pacing.publishEvery);
    emit analysisReady(analysis);
}

} // namespace batchscope
