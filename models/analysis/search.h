#pragma once

#include "models/analysis/analysis.h"

namespace batchscope {

/// Something that the search box has found.
struct SearchHit {
    QString name;
    QString detail;
    QString kind; ///< "Job", "Queue" and so on.
    Drilldown link;
    int rank = 0; ///< From `rankOfMatch`.
};

/// Lower is better: 0 for the name itself, 1 for its start or end, 2 for words within it, and 3 for words
/// that need `alsoIn`. Nothing if a word is in neither.
std::optional<int> rankOfMatch(const QStringList &words, const QString &name, const QString &alsoIn = {});

/// The best few teams, queues, nodes, jobs and findings, and a way to the rest of each kind. It walks every
/// job, so it is not for the GUI thread.
std::vector<SearchHit> searchCluster(const Analysis &analysis, const QStringList &words,
                                     const QString &teamLabel);

std::vector<SearchHit> searchContexts(const std::vector<ContextLabel> &contexts, const QStringList &words);

} // namespace batchscope
