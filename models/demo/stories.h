#pragma once

#include "models/cluster/failure.h"
#include "models/demo/simulation.h"

#include <QJsonObject>

namespace batchscope::demo {

/// How one of the simulation's jobs fails.
struct Story {
    FailureCause cause = FailureCause::Application;
    int weight = 1;
    bool needsGpus = false;
    int exitCode = 1;
    QString reason;
    QString log; ///< What the pod that fails first prints last.
};

/// The same name always gives the same story.
const Story &storyOf(const QString &job, bool hasGpus);
/// The index of the pod that fails first.
size_t culpritOf(const Job &job);
QJsonObject statusOfFailedPod(const Job &job, size_t pod);
/// What the pod prints as it fails. Every pod but the culprit only reports that it lost its peer.
QString lastWordsOf(const Job &job, size_t pod);

/// In some jobs, the first pod's GPU with this index does far less work than the others.
constexpr int laggingDevice = 2;
bool hasLaggingGpu(const Job &job);
/// The utilization, in percent, of a running job's GPUs other than a lagging one.
double gpuUtilizationOf(const Job &job);
constexpr double laggingShare = 0.35;

} // namespace batchscope::demo
