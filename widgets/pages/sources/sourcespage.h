#pragma once

#include "widgets/pages/tablepage.h"

namespace batchscope {

/// Each source with its state and age, and below it, what the chosen one lacks and how to mend that.
class SourcesPage : public TablePage
{
    Q_OBJECT

public:
    SourcesPage();

    QString title() const override { return tr("Sources"); }
    QKeySequence shortcut() const override { return Qt::CTRL | Qt::Key_0; }
    bool followsTimeRange() const override { return false; }

signals:
    void namespacesWanted();
    void metricsSettingsWanted();

private:
    Summary summarise(const Analysis &analysis) const override;
    void explainChosen();

    QLabel *m_heading;
    QLabel *m_detail;
    QLabel *m_fix;
};

} // namespace batchscope
