#pragma once

#include "models/cluster/listing.h"
#include "models/cluster/snapshot.h"
#include "models/readers/componentpoller.h"
#include "models/support/settings.h"

namespace batchscope {

/// Scrapes the components that the snapshot's pods turn out to be, and the operator's own targets.
class Scraper : public QObject
{
    Q_OBJECT

public:
    Scraper(const ReadEnvironment &environment, const ContextSettings &settings,
            std::vector<TargetRule> builtInRules, ResourceByFramework resources);

    /// The rules by which the pod decoder finds scrape targets. Empty while scraping is off.
    const std::vector<TargetRule> &rules() const { return m_rules; }

    /// Updates the targets from the snapshot's pods, and adds the scraper's sources to the snapshot.
    void update(Snapshot &snapshot);
    void pause(const Error &reason);
    void resume();

    Listing<OperatorCounter> counters(const Source &pods, const QStringList &namespaces) const;
    MetricIndex index() const;

signals:
    void changed();
    void refreshed();
    void observed(const std::vector<batchscope::Observation> &observations);

private:
    Source ownSource(const Source &pods) const;

    const ReadEnvironment &m_environment;
    bool m_enabled;
    QString m_serviceAccount;
    ResourceByFramework m_resources;
    std::vector<TargetRule> m_rules;
    std::vector<ScrapeTarget> m_ownTargets;
    QStringList m_badSettings;
    bool m_running = false;
    std::map<QString, std::unique_ptr<ComponentPoller>> m_components;
};

} // namespace batchscope
