#pragma once

#include "widgets/pages/tablepage.h"

namespace batchscope {

/// Lists each source with its state and age. Below the table, the page says what the chosen source lacks and
/// how to mend that.
class SourcesPage : public TablePage
{
    Q_OBJECT

public:
    SourcesPage();

    Drilldown::Page id() const override { return Drilldown::Page::Sources; }
    QString title() const override { return tr("Sources"); }
    QKeySequence shortcut() const override { return Qt::CTRL | Qt::Key_0; }
    QString manualSection() const override { return u"window.md#sources"_s; }
    bool showsPast() const override { return true; }
    void setAnalysis(const AnalysisPtr &analysis) override;

signals:
    void namespacesWanted();
    void scrapingWanted();
    void prometheusWanted();

private:
    static Summary summarise(const Provenance &from);
    void explainChosen();

    std::vector<Source> m_sources;
    QLabel *m_heading;
    QLabel *m_detail;
    QLabel *m_fix;
};

} // namespace batchscope
