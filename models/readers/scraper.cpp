#include "models/readers/scraper.h"

namespace batchscope {

Scraper::Scraper(const ReadEnvironment &environment, const ContextSettings &settings,
                 std::vector<TargetRule> builtInRules, ResourceByFramework resources)
    : m_environment(environment),
      m_enabled(settings.scraping),
      m_serviceAccount(settings.kueueServiceAccount),
      m_resources(std::move(resources))
{
    if (!m_enabled)
        return;
    // The operator's own rules come first, so that one can move a component's port.
    for (const QString &text : settings.scrapeTargets) {
        if (const Result<TargetRule> rule = parseTargetRule(text))
            m_rules.push_back(*rule);
        else
            m_badSettings.append(rule.error().message);
    }
    for (const TargetRule &rule : m_rules)
        m_ownTargets.push_back(rule.target);
    std::ranges::move(builtInRules, std::back_inserter(m_rules));
}

void Scraper::update(Snapshot &snapshot)
{
    std::map<QString, std::vector<ScrapeTarget>> targets;
    for (const auto &target : snapshot.pods.totals().scrapeTargets)
        targets[target->component].push_back(*target);
    const Source pods = snapshot.source(sources::pods);
    const auto ensure = [this](const ScrapeTarget &target) {
        std::unique_ptr<ComponentPoller> &poller = m_components[target.component];
        if (poller)
            return;
        poller = std::make_unique<ComponentPoller>(m_environment, target, m_serviceAccount, m_resources);
        connect(poller.get(), &ComponentPoller::changed, this, &Scraper::changed);
        connect(poller.get(), &ComponentPoller::refreshed, this, &Scraper::refreshed);
        connect(poller.get(), &ComponentPoller::observed, this, &Scraper::observed);
        if (m_running)
            poller->resume();
    };
    for (const ScrapeTarget &own : m_ownTargets) {
        if (own.route == ScrapeTarget::Route::Direct)
            targets[own.component] = {own};
        else if (pods.coverage != Coverage::None && !targets.contains(own.component))
            ensure(own);
    }
    for (auto &[component, replicas] : targets) {
        std::ranges::sort(replicas, {}, &ScrapeTarget::pod);
        ensure(replicas.front());
    }

    // A component is kept once it has been seen, so that its next pod is recognised as a restart.
    snapshot.sources.push_back(ownSource(pods));
    for (const auto &[component, poller] : m_components) {
        poller->setTargets(targets[component]);
        snapshot.sources.push_back(poller->source());
    }
}

Source Scraper::ownSource(const Source &pods) const
{
    Source source{.name = sources::scraping,
                  .purpose = tr("Finding operators' /metrics pages"),
                  .state = SourceState::Ok};
    if (!m_enabled) {
        source.state = SourceState::Absent;
        source.detail = tr("Scraping is turned off for this context.");
    } else if (!m_badSettings.isEmpty()) {
        source.state = SourceState::Partial;
        source.detail = m_badSettings.join(u' ');
        source.fix = tr("Correct it in the preferences.");
    } else if (m_components.empty()) {
        source.state = pods.state == SourceState::Loading ? SourceState::Loading : SourceState::Absent;
        source.detail = tr("None of the pods that can be read is a known operator.");
        source.fix = tr("Add other pods or URLs in the preferences.");
    }
    return source;
}

void Scraper::pause(const Error &reason)
{
    m_running = false;
    for (const auto &[component, poller] : m_components)
        poller->pause(reason, std::nullopt);
}

void Scraper::resume()
{
    m_running = true;
    for (const auto &[component, poller] : m_components)
        poller->resume();
}

Listing<OperatorCounter> Scraper::counters(const Source &pods, const QStringList &namespaces) const
{
    bool anyAnswered = false;
    bool anyMissing = !m_enabled || pods.coverage != Coverage::All;
    std::vector<OperatorCounter> rows;
    for (const auto &[component, poller] : m_components) {
        if (!poller->countsJobs())
            continue;
        const Source source = poller->source();
        anyAnswered |= source.coverage != Coverage::None;
        anyMissing |= source.state != SourceState::Ok;
        std::ranges::copy_if(poller->counters(), std::back_inserter(rows),
                             [&](const OperatorCounter &counter) {
                                 return namespaces.isEmpty() || namespaces.contains(counter.namespaceName);
                             });
    }
    return {!anyMissing ? Coverage::All : anyAnswered ? Coverage::Some : Coverage::None, rows};
}

MetricIndex Scraper::index() const
{
    MetricIndex all;
    for (const auto &[component, poller] : m_components) {
        for (const auto &[name, info] : poller->index().asKeyValueRange()) {
            const auto known = all.find(name);
            if (known == all.end()) {
                all.insert(name, info);
                continue;
            }
            for (const auto &[label, values] : info.labelValues.asKeyValueRange())
                known->labelValues[label].unite(values);
        }
    }
    return all;
}

} // namespace batchscope
