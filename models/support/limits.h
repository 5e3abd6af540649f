#pragma once

#include <QtGlobal>

/// The largest inputs that we accept. docs/limits.md states them for users.
namespace batchscope::limits {

constexpr qsizetype mebibyte = qsizetype(1) << 20;

constexpr qsizetype kubeconfigBytes = 16 * mebibyte;
constexpr qsizetype credentialFileBytes = 4 * mebibyte;
constexpr qsizetype pluginOutputBytes = mebibyte;
constexpr qsizetype storedFileBytes = 64 * mebibyte;

constexpr int yamlDepth = 100;
constexpr qsizetype yamlValues = 500'000;
constexpr size_t yamlDocuments = 20'000;

/// One object in a list, and one line of a watch. etcd's own default is 1.5 MiB.
constexpr qsizetype objectBytes = 16 * mebibyte;
constexpr qsizetype objectsPerList = 2'000'000;
/// A reply that is read whole, such as discovery or node metrics.
constexpr qsizetype replyBytes = 64 * mebibyte;

/// The events that one request asks for.
constexpr qsizetype eventsRead = 5000;
/// Events are listed namespace by namespace for up to this many namespaces. With more, they are listed across
/// the whole cluster.
constexpr qsizetype eventNamespaces = 20;
/// The positions that are read from the front of each queue, in Kueue's own order.
constexpr qsizetype positionsRead = 1000;
/// The reasons given for one waiting job. More would not make the explanation clearer.
constexpr qsizetype reasonsPerJob = 12;

/// A diagnosis asks for the last `logTailLines` lines of a log, and gives up if they exceed `logBytesRead`.
/// It keeps the last `logTailBytes` of them.
constexpr int logTailLines = 200;
constexpr qsizetype logBytesRead = 16 * mebibyte;
constexpr qsizetype logTailBytes = qsizetype(64) * 1024;
/// A longer line of a log loses its middle.
constexpr qsizetype logLineBytes = qsizetype(8) * 1024;
/// What a diagnosis quotes of a message or a line.
constexpr qsizetype quotedCharacters = 400;
/// The container logs that are read for one failed attempt.
constexpr size_t logsPerAttempt = 8;
/// What the log viewer asks for and shows.
constexpr int logLinesShown = 10'000;
constexpr qsizetype logBytesShown = 2 * mebibyte;
/// Failed pods that are remembered after their deletion.
constexpr size_t departedPods = 10'000;
/// Jobs whose last failure is read from history as a context opens.
constexpr qint64 failuresRecalled = 20'000;
/// The CPU and memory of pods are not sampled in a namespace with more running pods than this.
constexpr int podsSampledPerNamespace = 10'000;

constexpr qsizetype metricsPageBytes = replyBytes;
constexpr qsizetype metricsPageSamples = 1'000'000;
/// The samples of one scraped page that can be charted.
constexpr qsizetype chartedSamples = 50'000;
constexpr qsizetype replicasScraped = 20;
/// The redirects that one request for a metrics page or a query follows.
constexpr int redirects = 10;
/// The namespaces in which a namespaced custom or external metric is read.
constexpr qsizetype metricNamespaces = 20;
/// These three limit what one what-if may read, submit and add.
constexpr qsizetype manifestBytes = 16 * mebibyte;
constexpr qint64 submittedJobs = 10'000;
constexpr qint64 addedNodes = 10'000;
/// The past runs, and the past forecasts, that the forecaster reads from history.
constexpr qint64 runsRecalled = 50'000;

/// The hot nodes that one rebalancing preview tries to relieve.
constexpr qsizetype nodesRelieved = 100;
constexpr qsizetype recentHistoryBytes = 24 * mebibyte;
/// The rows that wait in memory while the history file cannot be written.
constexpr size_t unwrittenHistoryRows = 200'000;

/// The events in the list behind one count of the Activity page.
constexpr qint64 eventsListed = 5000;
/// The deleted jobs that the Jobs page lists at one time. The page's filter finds the others.
constexpr size_t deletedJobsListed = 2000;
/// Pods, jobs, queue entries, claims, services and nodes, over all the contexts that the window records
/// unseen.
constexpr qsizetype objectsRecordedUnseen = 180'000;
/// The devices of one pod or node. This is beyond any real count, and small enough that no sum over a cluster
/// overflows.
constexpr qint64 devices = 1'000'000'000'000;

/// The series that `serve` exports for one context, of each metric about queues or node pools.
constexpr qsizetype exportedSeries = 5000;
constexpr qsizetype exportedHotNodes = 20;
constexpr size_t serveConnections = 64;
constexpr qsizetype serveRequestBytes = qsizetype(64) * 1024;

constexpr int smallestImageSide = 200;
constexpr int largestImageSide = 8192;

} // namespace batchscope::limits
