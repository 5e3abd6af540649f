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

/// How well the words match, where lower is better. It is 0 for the whole name, 1 for its start or end, 2 for
/// words within it, and 3 if some word is only in `alsoIn`. Empty if some word is in neither.
std::optional<int> rankOfMatch(const QStringList &words, const QString &name, const QString &alsoIn = {});

/// The best few queues, teams, owners, nodes, jobs and findings. Where a page can list more matches, a
/// further hit leads there. It walks every job, so do not call it on the GUI thread.
std::vector<SearchHit> searchCluster(const Analysis &analysis, const QStringList &words,
                                     const QString &teamLabel);

std::vector<SearchHit> searchContexts(const std::vector<ContextLabel> &contexts, const QStringList &words);

} // namespace batchscope
