#pragma once

#include "models/analysis/scope.h"
#include "models/api/linkstatus.h"
#include "models/cluster/catalogue.h"
#include "models/cluster/queueid.h"
#include "models/cluster/source.h"
#include "models/support/kubectltarget.h"
#include "models/support/settings.h"

namespace batchscope {

/// The operator's choices that shape an analysis.
struct AnalysisSettings {
    QStringList namespaces; ///< Narrows jobs, never nodes. Empty for all.
    LoadRules load;
    QMap<QString, Timestamp> snoozed;
    QString nodeMetric;
    KubectlTarget kubectl; ///< For the commands that findings and what-ifs offer.
    bool keepsLogTails = false;
    QString teamLabel; ///< The label that names a job's team. Empty if a team is a namespace.

    /// Whether a moment from history gives the same analysis under both settings.
    bool choosesAlike(const AnalysisSettings &other) const
    {
        return namespaces == other.namespaces && teamLabel == other.teamLabel;
    }
};

/// Where some rows came from, and how far each source answered. It holds no rows, so a copy is cheap.
struct Provenance {
    std::shared_ptr<const Catalogue> catalogue; ///< Keeps the rows' frameworks alive.
    ContextLabel context;
    LinkStatus link;
    Timestamp at;
    AnalysisSettings settings;
    std::vector<Source> sources;
    std::vector<SchedulerInfo> schedulers;
    QString usageSource = sources::nodeMetrics; ///< The source of the nodes' CPU and memory use.
    bool isPast = false;                        ///< The rows are from history, as they were at `at`.
    bool isStandIn = false; ///< The rows are the last recorded moment, shown until the live ones have loaded.

    const Source &source(QAnyStringView name) const { return findSource(sources, name); }
    /// The source that tells which jobs are managed.
    const Source &workloadsSource() const;
    /// The source that tells which integrations are enabled.
    const Source &integrationsSource() const;
    /// The source of each scheduler's queues.
    std::vector<const Source *> queueSources() const;
    /// Whether it is known which load-aware plugins the schedulers have.
    bool knowsLoadPlugins() const;
    bool isSnoozed(const QString &finding) const { return settings.snoozed.value(finding) > at; }
    /// Whether every source has answered or failed.
    bool isSettled() const;
    /// Whether both have the same scope and the same answer from each source, apart from when it was read.
    bool equalsApartFromTime(const Provenance &other) const;
    /// Why nothing at all could be read. Empty if some source has answered, or still may.
    std::optional<QString> failure() const;
    Scope scope() const;
};

} // namespace batchscope
