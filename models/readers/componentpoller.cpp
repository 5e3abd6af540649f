#include "models/readers/componentpoller.h"

#include "models/support/limits.h"

#include <ranges>

namespace batchscope {
namespace {

using Route = ScrapeTarget::Route;

SourceDescription describe(const ScrapeTarget &target)
{
    SourceDescription description{
        .name = u"metrics/"_s + target.component,
        .purpose = target.countsJobs ? tr("The operator's own job counters") : tr("Its /metrics page"),
        .permission = tr("get pods/proxy in %1 (optional-proxy-role.yaml)").arg(target.namespaceName),
        .whenAbsent = tr("Start it with its metrics port set."),
        .whenDown =
            tr("Check the pod, its metrics port, and any NetworkPolicy between it and the API server.")};
    if (target.route == Route::Tunnel) {
        description.permission =
            tr("get and create pods/portforward in %1, and create the ServiceAccount's token, which must "
               "be allowed to get /metrics (kueue-metrics-reader.yaml)")
                .arg(target.namespaceName);
    } else if (target.route == Route::Direct) {
        description.permission = tr("reading that URL without credentials");
        description.whenDown = tr("Check the URL in the preferences.");
    }
    return description;
}

} // namespace

ComponentPoller::ComponentPoller(const ReadEnvironment &environment, const ScrapeTarget &first,
                                 QString serviceAccount, ResourceByFramework resources)
    : Poller(environment, describe(first), environment.pacing.recordEvery),
      m_serviceAccount(std::move(serviceAccount)),
      m_resources(std::move(resources)),
      m_countsJobs(first.countsJobs),
      m_ledger(first.component, first.countsJobs, m_resources)
{
}

void ComponentPoller::setTargets(const std::vector<ScrapeTarget> &targets)
{
    if (targets == m_targets)
        return;
    m_targets = targets;
    m_fetchers.clear();
    for (const ScrapeTarget &target : targets | std::views::take(limits::replicasScraped)) {
        const bool isReachable = target.route == Route::Tunnel
                                     ? !m_serviceAccount.isEmpty()
                                     : target.port > 0 || target.route == Route::Direct;
        if (isReachable)
            m_fetchers.push_back(std::make_unique<PageFetcher>(environment().client, environment().clock,
                                                               target, m_serviceAccount));
    }
    readAgain();
}

void ComponentPoller::read()
{
    m_pages.clear();
    m_failures.clear();
    if (m_targets.empty())
        finishReading(fail(ErrorKind::Invalid, tr("None of its pods is running.")));
    else if (m_fetchers.empty())
        finishReading(fail(ErrorKind::NotFound, tr("It runs with its metrics turned off.")));

    for (const auto &fetcher : m_fetchers) {
        fetcher->fetch([this](const Result<ScrapedPage> &page) {
            if (page)
                m_pages.push_back(*page);
            else
                m_failures.push_back(page.error());
            if (m_pages.size() + m_failures.size() == m_fetchers.size())
                finishRound();
        });
    }
}

void ComponentPoller::finishRound()
{
    if (m_pages.empty()) {
        finishReading(fail(m_failures.front()));
        return;
    }
    QStringList flaws;
    std::vector<const Exposition *> pages;
    for (const Error &failure : m_failures)
        flaws.append(failure.message);
    if (std::ssize(m_targets) > limits::replicasScraped)
        flaws.append(tr("Only %1 of its pods are scraped.").arg(limits::replicasScraped));
    for (const auto &[replica, page] : m_pages) {
        pages.push_back(&page);
        if (page.badLines() > 0)
            flaws.append(tr("%1: %2").arg(replica, page.describeBadLines()));
        if (std::ssize(page.samples()) > limits::chartedSamples)
            flaws.append(tr("%1: only its first %2 samples are charted.")
                             .arg(replica, QString::number(limits::chartedSamples)));
    }
    m_flaws = flaws.join(u' ');
    m_counters = currentJobCounters(pages, m_resources);
    emit observed(m_ledger.advance(m_pages, environment().clock()));
    m_pages.clear();
    finishReading({});
}

void ComponentPoller::cancel()
{
    for (const auto &fetcher : m_fetchers)
        fetcher->cancel();
}

bool ComponentPoller::discardAfter(const Error & /*error*/)
{
    m_counters.clear();
    return true;
}

Source ComponentPoller::source() const
{
    Source source = Poller::source();
    if (source.state == SourceState::Ok && !m_flaws.isEmpty()) {
        source.state = SourceState::Partial;
        source.detail = m_flaws;
        source.fix = tr("The rest is read. \"batchscope metrics\" shows what a page parses to.");
    }
    if (m_fetchers.empty() && !m_targets.empty() && m_targets.front().route == Route::Tunnel) {
        source.state = SourceState::LoginRequired;
        source.notSetUp = true;
        source.detail =
            tr("Kueue serves its metrics only to a ServiceAccount's token. Nothing else depends on them.");
        source.fix = tr("Apply kueue-metrics-reader.yaml from /usr/share/batchscope/rbac or the source's "
                        "packaging/rbac, and name its ServiceAccount "
                        "in the preferences.");
    }
    return source;
}

} // namespace batchscope
