#include "models/schedulers/volcano/volcanoconfigpoller.h"

#include "models/nodes/pluginverdict.h"
#include "models/schedulers/volcano/volcanoconfig.h"
#include "models/schedulers/volcano/volcanonames.h"

namespace batchscope {

VolcanoConfigPoller::VolcanoConfigPoller(const ReadEnvironment &environment, Snapshot &snapshot,
                                         SchedulerState &state, Prometheus *prometheus)
    : Poller(environment,
             {.name = volcano::info.configurationSource,
              .purpose = tr("Volcano's load thresholds and queue plugins"),
              .permission = tr("get the ConfigMap of Volcano's scheduler"),
              .whenDown = tr("Check the ConfigMap that Volcano's scheduler mounts."),
              .optional = true},
             environment.pacing.configurationEvery),
      m_snapshot(snapshot),
      m_state(state),
      m_probe(environment.client, prometheus)
{
}

void VolcanoConfigPoller::locate(const Result<Discovery> &discovery)
{
    const bool installed = discovery && (discovery->groups.contains(volcano::info.apiGroup) ||
                                         discovery->groups.contains(u"batch.volcano.sh"_s));
    const bool hasOtherAdapter = installed && m_probe.locate(*discovery);
    if (m_installed == installed && !hasOtherAdapter)
        return;
    m_installed = installed;
    readAgain();
}

void VolcanoConfigPoller::read()
{
    if (m_installed == false)
        finishReading(fail(ErrorKind::NotFound, tr("Volcano is not installed.")));
    if (m_installed != true)
        return;
    get({Resource{u"apps"_s, u"deployments"_s, u"v1"_s}.path(),
         {{u"labelSelector"_s, u"app=volcano-scheduler"_s}}},
        [this](const Result<JsonValue> &list, const ApiResponse &) {
            // Helm names the ConfigMap after its release.
            ConfigLocation location{
                u"volcano-system"_s, {}, u"volcano-scheduler-configmap"_s, u"volcano-scheduler.conf"_s};
            for (const JsonValue &deployment : list.value_or(JsonValue())["items"].items()) {
                if (const Result<ConfigLocation> found = locateConfig(deployment, u"scheduler-conf"_s);
                    found && !found->configMap.isEmpty())
                    location = *found;
            }
            readConfigMap(location);
        });
}

void VolcanoConfigPoller::readConfigMap(const ConfigLocation &location)
{
    get({location.path()}, [this, location](const Result<JsonValue> &map, const ApiResponse &) {
        const Result<VolcanoConfig> config =
            map.and_then([&](const JsonValue &object) -> Result<VolcanoConfig> {
                const JsonValue text = object["data"][location.key.toStdString()];
                if (!text.exists())
                    return fail(tr("Volcano reads %1 from the ConfigMap %2/%3, which has no such key.")
                                    .arg(plainLine(location.key), location.namespaceName,
                                         plainLine(location.configMap)));
                return parseVolcanoConfig(text.string().toUtf8()).map_error([&](const Error &error) {
                    return Error{error.kind, tr("The configuration in %1/%2 cannot be read: %3.")
                                                 .arg(location.namespaceName, plainLine(location.configMap),
                                                      error.message)};
                });
            });
        if (config)
            store(*config, location);
        else
            finishReading(fail(config.error()));
    });
}

void VolcanoConfigPoller::store(const VolcanoConfig &config, const ConfigLocation &location)
{
    m_state.quotaRules = config.quotaRules;
    m_probe.probe(config, location.namespaceName,
                  [this, plugins = config.loadPlugins, location](const LoadEvidence &evidence) {
                      m_state.loadPlugins = plugins;
                      m_state.loadPlugins->origin = location.namespaceName + u'/' + location.configMap;
                      m_state.loadPlugins->evidence = evidence;
                      finishReading({});
                  });
}

void VolcanoConfigPoller::cancel()
{
    Poller::cancel();
    m_probe.cancel();
}

Source VolcanoConfigPoller::source() const
{
    Source source = Poller::source();
    if (source.state != SourceState::Ok)
        return source;
    QStringList sentences;
    for (const PluginVerdict &verdict : judgeLoadPlugins(m_snapshot))
        sentences << verdict.message << verdict.describeThresholds();
    source.detail =
        sentences.isEmpty() ? tr("It has no plugin that goes by real load.") : sentences.join(u' ');
    return source;
}

bool VolcanoConfigPoller::discardAfter(const Error &error)
{
    if (error.mayPass())
        return false;
    m_state.loadPlugins.reset();
    m_state.quotaRules.reset();
    return true;
}

} // namespace batchscope
