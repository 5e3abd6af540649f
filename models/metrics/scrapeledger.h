#pragma once

#include "models/metrics/observation.h"
#include "models/metrics/operatorcounters.h"

#include <QSet>

#include <map>

namespace batchscope {

struct ScrapedPage {
    QString replica; ///< A pod's name, or a URL.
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
/// Counters become increases, replica by replica. A first scrape is only a baseline, a series that appears
/// later rose from zero, and a restarted process counts from zero, but for the recount of existing jobs.
class ScrapeLedger
{
public:
    /// `countsJobs` is for operators whose counters are known to be zero while they are absent.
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
