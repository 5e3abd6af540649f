#pragma once

#include "models/metrics/exposition.h"

#include <QHash>

/// The job counters of Kubeflow's operators, whose names and labels changed with each generation.
namespace batchscope {

/// From an operator's word for a framework, such as "tensorflow", to that kind's resource.
using ResourceByFramework = QHash<QString, QString>;

struct JobCounterName {
    QString event;
    QString framework; ///< Empty where a label gives it.

    /// Whether its producer counts every existing job again when it starts or becomes the leader.
    bool recounts() const { return event == u"created" && framework != u"mpi"; }
    /// Turns the counter's labels into ours: `resource`, and `job_namespace`, which is empty if the counter
    /// lacks it.
    Labels ourLabels(const Labels &theirs, const ResourceByFramework &resources) const;
};

std::optional<JobCounterName> recogniseJobCounter(std::string_view sampleName);
/// Every name that any generation has for the event.
QStringList jobCounterNames(const QString &event);

struct OperatorCounter {
    QString resource;
    QString namespaceName; ///< Empty where the operator has no such label.
    QString event;
    double total = 0;
};

/// The current values on the pages of one operator's replicas.
std::vector<OperatorCounter> currentJobCounters(const std::vector<const Exposition *> &replicas,
                                                const ResourceByFramework &resources);

/// Combines the counts of two replicas. Creations take the maximum, since every replica sees each creation.
/// Other events are added up, since only one replica acts on a job.
double combineReplicas(const QString &event, double one, double other);

} // namespace batchscope
