#pragma once

#include "widgets/pages/page.h"

class QComboBox;
class QLineEdit;
class QPushButton;

namespace batchscope {

class TimeCard;
class Timeline;
class TwoLineList;

/// Any metric or query: search for it, filter and group it by label, chart it, and pin it to a board.
class MetricsPage : public Page
{
    Q_OBJECT

public:
    explicit MetricsPage(Timeline &timeline);

    Drilldown::Page id() const override { return Drilldown::Page::Metrics; }
    QString title() const override { return tr("Metrics"); }
    QKeySequence shortcut() const override { return Qt::CTRL | Qt::Key_7; }
    QString manualSection() const override { return u"boards.md#charting-a-metric"_s; }
    void setAnalysis(const AnalysisPtr &analysis) override;
    void find() override;

private:
    void layOut();
    void connectControls();
    void listMatches();
    void choose(const QString &metric);
    void chooseExpression();
    void noteLabelsOfAnswer();
    QMap<QString, QSet<QString>> labelValues() const;
    void offerLabels();
    void showQuery();

    /// The labels and values seen so far in the answers to the typed PromQL query.
    QMap<QString, QSet<QString>> m_labelsOfExpression;
    MetricIndex m_index;
    QStringList m_listed;
    SeriesQuery m_query;
    QList<SeriesQuery> m_modes; ///< The mode of each entry of `m_modeBox`.
    /// The label and value of each entry of `m_filterBox` after the first.
    QList<std::pair<QString, QString>> m_filters;
    QLineEdit *m_search;
    QLineEdit *m_expression;
    TwoLineList *m_list;
    QComboBox *m_modeBox;
    QComboBox *m_aggregationBox;
    QComboBox *m_groupBox;
    QComboBox *m_filterBox;
    QPushButton *m_clearFilters;
    QPushButton *m_pin;
    TimeCard *m_card;
};

} // namespace batchscope
