#pragma once

#include "models/admission/reasoncode.h"
#include "models/cluster/catalogue.h"

namespace batchscope {

/// The rows behind a figure: a page, and how to narrow it.
struct Drilldown {
    enum class Page { Overview, Jobs, Queues, Nodes, Sources, Integrations, Metrics };

    Page page = Page::Jobs;
    const Framework *framework = nullptr;
    std::optional<JobState> state;
    QString text;
    QByteArray key;  ///< Of a row to select.
    QString context; ///< To switch to first.
    std::optional<ReasonCode> reason;

    bool operator==(const Drilldown &) const = default;
};

} // namespace batchscope
