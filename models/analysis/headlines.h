#pragma once

#include "models/analysis/analysis.h"
#include "models/support/series.h"

namespace batchscope {

/// One of the Overview's large figures.
struct Headline {
    enum class Of {
        HeldGpus,
        BusyGpus,
        IdleGpus,
        FreeGpus,
        UnavailableGpus,
        Cpu,
        Memory,
        RunningJobs,
        WaitingJobs,
        FailedJobs
    };

    Of of = Of::HeldGpus;
    std::optional<double> amount;
    QString caption;
    QString note;  ///< What puts the amount in proportion, in a few words.
    QString basis; ///< Sentences on what it counts, and where that comes from.
    Drilldown link;
    bool isPartial = false; ///< There may be more than `amount`.

    QString value() const { return format(amount); }
    QString format(std::optional<double> any) const;
    /// The caption, in the singular for an amount of one.
    QString shownCaption() const;
    /// "28 GPUs held idle (partial)".
    QString describe() const;
    bool isOfGpus() const { return of <= Of::UnavailableGpus; }
    /// Whether the figure covers the whole cluster, whatever the namespace filter.
    bool isOfCluster() const { return of < Of::RunningJobs; }
    /// The query for the figure's history. `namespaces` narrows only the figures that count jobs.
    SeriesQuery trendQuery(const QStringList &namespaces) const;

    bool operator==(const Headline &) const = default;
};

/// The value of the label `figure` in history.
QString keyOf(Headline::Of of);

/// One headline for each value of `Headline::Of`, in that order.
std::vector<Headline> allHeadlinesOf(const Analysis &analysis);
/// The headlines that the Overview shows. CPU, memory and running jobs stand in for the GPU figures of a
/// cluster without GPUs.
std::vector<Headline> headlinesOf(const Analysis &analysis);
/// Extends the headline of failed jobs to the deleted jobs that history has recorded.
Headline withDeletedFailures(Headline failed, const SeriesSet &recorded);

} // namespace batchscope
