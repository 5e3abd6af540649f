#pragma once

#include "models/analysis/drilldown.h"
#include "models/findings/finding.h"

namespace batchscope {

struct Analysis;

struct AttentionItem {
    enum class Severity { Fault, Warning };

    Severity severity = Severity::Warning;
    QString title;
    QString detail;
    Drilldown drilldown;
    QString tag;
    QString subject;      ///< The name of the worst or oldest of what it stands for. It may be empty.
    QStringList findings; ///< The ids of those that it stands for.

    bool operator==(const AttentionItem &) const = default;
};

Drilldown findingsLink(FindingKind kind);
Drilldown recentFailuresLink();

/// What an operator should look at first, faults before warnings.
std::vector<AttentionItem> needsAttention(const Analysis &analysis);

} // namespace batchscope
