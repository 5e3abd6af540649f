#pragma once

#include "widgets/charts/figureview.h"

#include <QFrame>

class QHBoxLayout;
class QLabel;

namespace batchscope {

/// A figure under its title, with the actions that save and copy it.
class FigureCard : public QFrame
{
    Q_OBJECT

public:
    explicit FigureCard(std::unique_ptr<Figure> figure);

    virtual void setAnalysis(AnalysisPtr analysis);
    /// After the figure's own settings changed.
    void redraw() { setAnalysis(m_analysis); }
    void addControl(QWidget *control);

signals:
    void drilled(const batchscope::Drilldown &drilldown);
    /// What to tell the operator about a save or a copy.
    void exported(const batchscope::Result<QString> &outcome);

protected:
    Figure &figure() const { return *m_figure; }
    FigureView &view() const { return *m_view; }
    const AnalysisPtr &analysis() const { return m_analysis; }

private:
    void save(const QString &format);
    void copy();

    std::unique_ptr<Figure> m_figure;
    AnalysisPtr m_analysis;
    FigureView *m_view;
    QLabel *m_title;
    QLabel *m_subtitle;
    QHBoxLayout *m_controls;
};

} // namespace batchscope
