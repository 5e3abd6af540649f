#pragma once

#include "models/nodes/nodedetail.h"
#include "models/support/kubectltarget.h"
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

    void setNode(const NodeRow *node, const Scope &scope, const KubectlTarget &kubectl);

private:
    std::optional<std::vector<TwoLineList::Row>> rowsIn(int section) const override;

    Fetch m_fetch;
    std::optional<NodeRow> m_node;
    Timestamp m_now;
    bool m_isPast = false;
    CopyButton *m_cordon;
    Asked<NodeDetail> m_detail;
};

} // namespace batchscope
