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

/// In one request.
constexpr qsizetype eventsRead = 5000;
/// Whose events are listed one by one. Beyond that, those of the whole cluster are.
constexpr qsizetype eventNamespaces = 20;
/// From the front of each queue, of Kueue's own order.
constexpr qsizetype positionsRead = 1000;
/// More than this would make no message clearer.
constexpr qsizetype reasonsPerJob = 12;

/// What a diagnosis reads of one log: its last lines, through at most so many bytes, of which the end is
/// kept.
constexpr int logTailLines = 200;
constexpr qsizetype logBytesRead = 16 * mebibyte;
constexpr qsizetype logTailBytes = qsizetype(64) * 1024;
constexpr qsizetype logLineBytes = qsizetype(8) * 1024;
/// What a diagnosis quotes of a message or a line.
constexpr qsizetype quotedCharacters = 400;
/// Of one failed attempt.
constexpr size_t logsPerAttempt = 8;
/// What the log viewer asks for and shows.
constexpr int logLinesShown = 10'000;
constexpr qsizetype logBytesShown = 2 * mebibyte;
/// Failed pods that are remembered after their deletion.
constexpr size_t departedPods = 10'000;
/// Jobs whose last failure is read from history as a context opens.
constexpr qint64 failuresRecalled = 20'000;
/// In a namespace with more running pods, their CPU and memory are not sampled.
constexpr int podsSampledPerNamespace = 10'000;

constexpr qsizetype metricsPageBytes = replyBytes;
constexpr qsizetype metricsPageSamples = 1'000'000;
/// Of one scraped page.
constexpr qsizetype chartedSamples = 50'000;
constexpr qsizetype replicasScraped = 20;
/// That one request for a page or a query follows.
constexpr int redirects = 10;
/// In which a namespaced custom or external metric is read.
constexpr qsizetype metricNamespaces = 20;
/// Of one what-if.
constexpr qsizetype manifestBytes = 16 * mebibyte;
constexpr qint64 submittedJobs = 10'000;
constexpr qint64 addedNodes = 10'000;
/// Of history, for forecasts.
constexpr qint64 runsRecalled = 50'000;

/// By one rebalancing preview.
constexpr qsizetype nodesRelieved = 100;
constexpr qsizetype recentHistoryBytes = 24 * mebibyte;
/// That wait in memory while the history file cannot be written.
constexpr size_t unwrittenHistoryRows = 200'000;

/// In the list behind one count of the Activity page.
constexpr qint64 eventsListed = 5000;
/// On the Jobs page at one time. Its filter finds the others.
constexpr size_t deletedJobsListed = 2000;
/// Pods, jobs, queue entries, claims, services and nodes, over all the contexts that the window records
/// unseen.
constexpr qsizetype objectsRecordedUnseen = 180'000;
/// Of one pod or node. It is beyond any real count, and small enough that no sum over a cluster overflows.
constexpr qint64 devices = 1'000'000'000'000;

/// Of one metric about queues or node pools, for one context, on the page of `serve`.
constexpr qsizetype exportedSeries = 5000;
constexpr qsizetype exportedHotNodes = 20;
constexpr size_t serveConnections = 64;
constexpr qsizetype serveRequestBytes = qsizetype(64) * 1024;

constexpr int smallestImageSide = 200;
constexpr int largestImageSide = 8192;

} // namespace batchscope::limits
