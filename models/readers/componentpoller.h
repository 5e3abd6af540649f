#pragma once

#include "models/metrics/pagefetcher.h"
#include "models/readers/poller.h"

namespace batchscope {

/// Scrapes every replica of one component, such as the Training Operator.
class ComponentPoller : public Poller
{
    Q_OBJECT

public:
    ComponentPoller(const ReadEnvironment &environment, const ScrapeTarget &first, QString serviceAccount,
                    ResourceByFramework resources);

    void setTargets(const std::vector<ScrapeTarget> &targets);

    Source source() const override;
    bool countsJobs() const { return m_countsJobs || !m_counters.empty(); }
    const std::vector<OperatorCounter> &counters() const { return m_counters; }
    const MetricIndex &index() const { return m_ledger.index(); }

signals:
    void observed(const std::vector<batchscope::Observation> &observations);

private:
    void read() override;
    void cancel() override;
    bool discardAfter(const Error &error) override;
    void finishRound();

    QString m_serviceAccount;
    ResourceByFramework m_resources;
    bool m_countsJobs;
    ScrapeLedger m_ledger;
    std::vector<ScrapeTarget> m_targets;
    std::vector<std::unique_ptr<PageFetcher>> m_fetchers;
    std::vector<ScrapedPage> m_pages;
    std::vector<Error> m_failures;
    QString m_flaws; ///< Sentences on what went wrong in the last round that read any page.
    std::vector<OperatorCounter> m_counters;
};

} // namespace batchscope
