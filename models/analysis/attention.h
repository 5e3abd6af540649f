#pragma once

#include "models/analysis/drilldown.h"
#include "models/findings/finding.h"

namespace batchscope {

struct Analysis;

/// One row of the Overview's list of what needs attention.
struct AttentionItem {
    enum class Severity { Fault, Warning };

    Severity severity = Severity::Warning;
    QString title;
    QString detail;
    Drilldown drilldown;
    QString tag;
    /// The name of the worst, oldest or latest job or node that the row covers. It may be empty.
    QString subject;
    QStringList findings; ///< The ids of the findings that the row covers.

    bool operator==(const AttentionItem &) const = default;
};

Drilldown findingsLink(FindingKind kind);
Drilldown recentFailuresLink();

/// What an operator should look at first, faults before warnings.
std::vector<AttentionItem> needsAttention(const Analysis &analysis);

} // namespace batchscope
