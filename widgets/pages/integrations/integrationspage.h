#pragma once

#include "widgets/charts/timecard.h"
#include "widgets/pages/tablepage.h"

namespace batchscope {

/// Each Kueue integration: enabled, installed, and how much it is used and bypassed.
class IntegrationsPage : public TablePage
{
    Q_OBJECT

public:
    explicit IntegrationsPage(Timeline &timeline);

    QString title() const override { return tr("Integrations"); }
    QKeySequence shortcut() const override { return Qt::CTRL | Qt::Key_4; }
    void setAnalysis(const AnalysisPtr &analysis) override;

private:
    Summary summarise() const;
    void showWithHistory();

    std::optional<Provenance> m_from; ///< Empty while no context is shown.
    Listing<IntegrationRow> m_integrations;
    SeriesFeed m_created;
};

} // namespace batchscope
