#pragma once

#include "models/support/series.h"

namespace batchscope {

/// Something measured, on its way into history.
struct Observation {
    enum class Kind {
        Level,    ///< It held throughout the span.
        Increase, ///< It is spread evenly over the span.
    };

    QString metric;
    Labels labels;
    Kind kind = Kind::Increase;
    double value = 0;
    TimeRange span;       ///< Of no length for something that happened at one moment.
    Duration finest = 0s; ///< It is not stored at a finer resolution.
};

/// The names that history and charts share.
namespace metric {
/// Seconds during which `of`, a metric or a kind of object, was being recorded. Without it, nothing is
/// known; with it, no increase means none. `namespaces` and `lacks` say what was not visible.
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
/// What operators themselves report of that event, across their generations.
QString reportedByOperators(const QString &event);
/// The `of` under which a metric's recording is kept.
QString recordedAs(const QString &metric);
} // namespace metric

/// created, deleted, successful, failed and restarted.
const QStringList &jobEventNames();

/// Says that `of` was recorded during the span.
Observation recording(const QString &of, TimeRange span, Labels scope = {});

/// A histogram's buckets are stored apart rather than cumulatively, each with both of its bounds.
Labels inBucket(Labels labels, double above, double upTo);

/// Groups series of increases or values, and works out what the query asks for.
/// `set` has its grid and recorded seconds already.
SeriesSet shapeSeries(SeriesSet set, const SeriesQuery &query, const std::vector<Series> &raw);

} // namespace batchscope
