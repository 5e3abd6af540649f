#pragma once

#include "models/analysis/provenance.h"
#include "models/nodes/nodedetail.h"
#include "widgets/charts/figures/nodeview.h"
#include "widgets/kit/asked.h"
#include "widgets/kit/copybutton.h"
#include "widgets/kit/detailcard.h"

namespace batchscope {

/// One node: what it offers, its taints, and its pods, jobs, GPUs and conditions.
class NodeDetailCard : public DetailCard
{
    Q_OBJECT

public:
    using Fetch = std::function<QFuture<NodeDetail>(const QString &)>;

    explicit NodeDetailCard(Fetch fetch);

    void setNode(const NodeRow *node, const Provenance &from);

private:
    std::optional<std::vector<TwoLineList::Row>> rowsIn(int section) const override;
    std::optional<std::vector<TwoLineList::Row>> residentRows(bool byJob) const;

    Fetch m_fetch;
    std::optional<NodeRow> m_node;
    Timestamp m_now;
    bool m_isPast = false;
    // These rows end the lists of pods and of jobs, to warn that the list may be incomplete. Each is empty if
    // its list is complete.
    std::optional<TwoLineList::Row> m_noteOnPods;
    std::optional<TwoLineList::Row> m_noteOnJobs;
    CopyButton *m_cordon;
    Asked<NodeDetail> m_detail;
};

} // namespace batchscope
