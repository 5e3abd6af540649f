#pragma once

#include "models/metrics/observation.h"
#include "models/metrics/operatorcounters.h"

#include <QSet>

#include <map>

namespace batchscope {

struct ScrapedPage {
    QString replica; ///< The pod as "namespace/name", or a URL without its scheme.
    Exposition page;
};

/// A metric that can be charted.
struct MetricInfo {
    MetricType type = MetricType::Gauge; ///< Counter, Gauge or Histogram.
    QString help;
    QMap<QString, QSet<QString>> labelValues;
};
using MetricIndex = QMap<QString, MetricInfo>;

/// Turns successive scrapes of one component's replicas into observations.
///
/// Counters become increases, replica by replica. The first scrape is only a baseline. A series that appears
/// later is taken to have risen from zero, and so are the counters of a restarted process. The existing jobs
/// that a restarted operator counts again are left out.
class ScrapeLedger
{
public:
    /// Set `countsJobs` for an operator that has job counters. A counter that is missing from its page then
    /// counts as zero, and not as unknown.
    ScrapeLedger(QString component, bool countsJobs, ResourceByFramework resources);

    std::vector<Observation> advance(const std::vector<ScrapedPage> &pages, Timestamp now);

    /// What the last pages offered.
    const MetricIndex &index() const { return m_index; }

private:
    struct Replica {
        Timestamp scrapedAt;
        std::optional<double> startedAt;
        std::unordered_map<std::string, double> counters;
        bool hasCreated = false;
        int scrapesSinceStart = 0;
    };
    struct Round;

    void advance(const ScrapedPage &scraped, Round &round);
    void observe(const Exposition &page, const Sample &sample, const QString &replica, Round &round);

    QString m_component;
    bool m_countsJobs;
    ResourceByFramework m_resources;
    std::map<QString, Replica> m_replicas;
    std::optional<Timestamp> m_lastRound;
    bool m_anyHasCreated = false;
    MetricIndex m_index;
};

} // namespace batchscope
