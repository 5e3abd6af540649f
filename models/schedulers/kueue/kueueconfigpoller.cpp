#include "models/schedulers/kueue/kueueconfigpoller.h"

#include "models/schedulers/kueue/kueueconfig.h"
#include "models/schedulers/kueue/kueuenames.h"

namespace batchscope {
namespace {

/// Picks Kueue's Deployment from the list. If there are several, such as a leftover beside the live one, it
/// prefers one that has pods.
JsonValue pickManager(const JsonValue &list, bool labelsMatched)
{
    JsonValue best;
    const auto rank = [](const JsonValue &deployment) {
        return std::pair(deployment["status"]["availableReplicas"].integer() > 0,
                         deployment["spec"]["replicas"].integer() != 0);
    };
    for (const JsonValue &deployment : list["items"].items()) {
        const std::string_view name = deployment["metadata"]["name"].text();
        const bool namedSo =
            name.find("kueue") != std::string_view::npos && name.ends_with("controller-manager");
        if ((labelsMatched || namedSo) && (!best.exists() || rank(deployment) > rank(best)))
            best = deployment;
    }
    return best;
}

} // namespace

KueueConfigPoller::KueueConfigPoller(const ReadEnvironment &environment, SchedulerState &state)
    : Poller(environment,
             {.name = kueue::info.configurationSource,
              .purpose = tr("Which integrations are enabled"),
              .permission = tr("list deployments.apps, and get Kueue's ConfigMap"),
              .whenDown = tr("Check Kueue's Deployment and the ConfigMap that it mounts.")},
             environment.pacing.configurationEvery),
      m_state(state)
{
}

void KueueConfigPoller::locate(const Result<Discovery> &discovery)
{
    const Result<void> installed = discovery.and_then([](const Discovery &found) {
        return found.groups.contains(kueue::info.apiGroup)
                   ? Result<void>()
                   : fail(ErrorKind::NotFound, tr("Kueue is not installed."));
    });
    if (m_installed && problemOf(*m_installed) == problemOf(installed))
        return;
    m_installed = installed;
    readAgain();
}

void KueueConfigPoller::read()
{
    if (m_installed && *m_installed)
        findDeployment({}, std::nullopt);
    else if (m_installed)
        finishReading(*m_installed);
}

void KueueConfigPoller::findDeployment(const QString &inNamespace, const std::optional<Error> &earlierFailure)
{
    ApiRequest request{Resource{u"apps"_s, u"deployments"_s, u"v1"_s}.path(inNamespace)};
    if (inNamespace.isEmpty())
        request.query.append({u"labelSelector"_s, kueue::managerLabels});
    get(request, [this, earlierFailure](const Result<JsonValue> &list, const ApiResponse &) {
        const JsonValue manager = pickManager(list.value_or(JsonValue()), !earlierFailure);
        if (manager.exists()) {
            m_state.version = versionOf(manager);
            if (const Result<ConfigLocation> location = locateConfig(manager, u"config"_s))
                readConfigMap(*location);
            else
                finishReading(fail(location.error()));
            return;
        }
        const bool foundNone = list || list.error().kind == ErrorKind::NotFound;
        const Error failure = foundNone
                                  ? Error{ErrorKind::Invalid,
                                          tr("Kueue's kinds are installed, but no Deployment is labelled %1.")
                                              .arg(kueue::managerLabels)}
                                  : list.error();
        if (earlierFailure || (!foundNone && failure.kind != ErrorKind::Forbidden))
            finishReading(fail(earlierFailure.value_or(failure)));
        else
            findNamespace(failure);
    });
}

void KueueConfigPoller::findNamespace(const Error &clusterWideFailure)
{
    const auto ask = [this](const QString &version, OnObject onObject) {
        get({u"/apis/apiregistration.k8s.io/v1/apiservices/"_s + version + u".visibility."_s +
             kueue::info.apiGroup},
            std::move(onObject));
    };
    const auto namespaceIn = [](const Result<JsonValue> &service) {
        return service.value_or(JsonValue())["spec"]["service"]["namespace"].string();
    };
    const OnObject afterOlder = [=, this](const Result<JsonValue> &service, const ApiResponse &) {
        const QString found = namespaceIn(service);
        findDeployment(found.isEmpty() ? u"kueue-system"_s : found, clusterWideFailure);
    };
    ask(u"v1beta2"_s, [=](const Result<JsonValue> &service, const ApiResponse &response) {
        if (!service && service.error().kind == ErrorKind::NotFound)
            ask(u"v1beta1"_s, afterOlder);
        else
            afterOlder(service, response);
    });
}

void KueueConfigPoller::readConfigMap(const ConfigLocation &location)
{
    if (location.configMap.isEmpty()) {
        store({}, tr("the built-in defaults of %1/%2").arg(location.namespaceName, location.deployment),
              location.namespaceName);
        return;
    }
    get({location.path()}, [this, location](const Result<JsonValue> &map, const ApiResponse &) {
        const QString origin =
            tr("the ConfigMap %1/%2").arg(location.namespaceName, plainLine(location.configMap));
        const JsonValue text = map.value_or(JsonValue())["data"][location.key.toStdString()];
        if (text.exists())
            store(text.string().toUtf8(), origin, location.namespaceName);
        else if (map || map.error().kind == ErrorKind::NotFound)
            finishReading(
                fail(tr("Kueue reads %1 from %2, which is not there.").arg(plainLine(location.key), origin)));
        else
            finishReading(fail(map.error()));
    });
}

void KueueConfigPoller::store(const QByteArray &yaml, const QString &origin, const QString &ownNamespace)
{
    const Result<KueueConfig> config = parseKueueConfig(yaml, ownNamespace);
    if (!config) {
        finishReading(
            fail(tr("The configuration in %1 cannot be read: %2.").arg(origin, config.error().message)));
        return;
    }
    m_state.quotaRules = config->quotaRules;
    m_state.integrations = config->integrations;
    m_state.integrations->origin = origin;
    finishReading({});
}

bool KueueConfigPoller::discardAfter(const Error &error)
{
    if (error.mayPass())
        return false;
    m_state.integrations.reset();
    m_state.quotaRules.reset();
    return true;
}

Source KueueConfigPoller::source() const
{
    Source source = Poller::source();
    if (source.state == SourceState::Ok && m_state.integrations)
        source.detail = tr("From %1.").arg(m_state.integrations->origin);
    return source;
}

} // namespace batchscope
