#pragma once

#include "models/analysis/drilldown.h"

namespace batchscope {

struct Analysis;

struct AttentionItem {
    enum class Severity { Fault, Warning };

    Severity severity = Severity::Warning;
    QString title;
    QString detail;
    Drilldown drilldown;
    QString tag;
    QStringList findings; ///< The ids of those that it stands for.

    bool operator==(const AttentionItem &) const = default;
};

/// What an operator should look at first, faults before warnings.
std::vector<AttentionItem> needsAttention(const Analysis &analysis);

} // namespace batchscope
