#pragma once

#include "models/support/series.h"

namespace batchscope {

/// Something measured, on its way into history.
struct Observation {
    enum class Kind {
        Level,    ///< The value held throughout the span.
        Increase, ///< The value is an increase, spread evenly over the span.
    };

    QString metric;
    Labels labels;
    Kind kind = Kind::Increase;
    double value = 0;
    TimeRange span;       ///< Has no length for something that happened at one moment.
    Duration finest = 0s; ///< The finest resolution at which history stores the observation.
};

/// The names that history and charts share.
namespace metric {
/// The seconds during which a metric or a kind of object, named by the label `of`, was being recorded. In
/// recorded time, a missing increase means zero, and otherwise it means unknown. The labels `namespaces` and
/// `lacks` say how much of the cluster was visible.
constexpr auto recorded = "batchscope_recorded_seconds"_L1;
constexpr auto jobs = "batchscope_jobs"_L1;
constexpr auto nodeCpu = "batchscope_node_cpu_used_cores"_L1;
constexpr auto nodeMemory = "batchscope_node_memory_used_bytes"_L1;
constexpr auto nodeGpu = "batchscope_node_gpu_utilization_percent"_L1;
constexpr auto poolCpu = "batchscope_pool_cpu_used_percent"_L1;
constexpr auto poolMemory = "batchscope_pool_memory_used_percent"_L1;
constexpr auto poolGpusHeld = "batchscope_pool_gpus_held_percent"_L1;
constexpr auto poolGpuUse = "batchscope_pool_gpu_utilization_percent"_L1;
/// The Overview's figures of the whole cluster, by the label `figure`, and its waiting jobs.
constexpr auto clusterFigure = "batchscope_cluster_figure"_L1;
constexpr auto waitingJobs = "batchscope_waiting_jobs"_L1;
constexpr auto timeToStart = "batchscope_job_start_seconds"_L1;
constexpr auto timeToFinish = "batchscope_job_finish_seconds"_L1;
constexpr auto admissionWait = "batchscope_workloads_admission_wait_seconds"_L1;
constexpr auto evictions = "batchscope_workloads_evicted_total"_L1;
constexpr auto reconcileTime = "controller_runtime_reconcile_time_seconds"_L1;
constexpr auto reconcileErrors = "controller_runtime_reconcile_errors_total"_L1;

/// "batchscope_pods_created_total" for ("pods", "created").
QString counting(const QString &objects, const QString &event);
/// The name of the metric for a job event as Kubeflow's operators count it, whichever generation they are.
QString reportedByOperators(const QString &event);
/// The value of the label `of` under which `recorded` covers this metric.
QString recordedAs(const QString &metric);
} // namespace metric

/// created, deleted, successful, failed and restarted.
const QStringList &jobEventNames();

/// An observation of `metric::recorded`, which says that `of` was being recorded during the span.
Observation recording(const QString &of, TimeRange span, Labels scope = {});

/// Adds the bounds of a histogram's bucket to the labels. Buckets are stored separately and not cumulatively,
/// so each has both of its bounds.
Labels inBucket(Labels labels, double above, double upTo);

} // namespace batchscope
