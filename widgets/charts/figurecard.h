#pragma once

#include "widgets/charts/figureview.h"

#include <QFrame>

class QHBoxLayout;
class QLabel;
class QToolButton;

namespace batchscope {

/// A figure under its title, with the actions that save, copy and pin it.
class FigureCard : public QFrame
{
    Q_OBJECT

public:
    /// The card takes its name and first title from `blank`, and shows nothing yet.
    explicit FigureCard(const Figure &blank);

    /// Null empties the card.
    void setFigure(FigurePtr figure);
    void addControl(QWidget *control);
    /// Adds a control in front of the subtitle, for a card that is too narrow to have it beside the title.
    void addBelowTitle(QWidget *control);
    /// The size that the card needs to give its figure `area`.
    QSize sizeFor(QSizeF area) const;
    /// Hides the action that pins the figure. Call it for a card that is on a board already, or that shows
    /// more than one context.
    void forbidPinning();
    /// Makes the subtitle state the figure's period, or "Now". Call it for a card that stands beside a time
    /// range that does not apply to it.
    void statePeriod() { m_statesPeriod = true; }

signals:

    void pinWanted(const batchscope::Pin &pin);
    /// What to tell the operator about a save or a copy.
    void exported(const batchscope::Result<QString> &outcome);

protected:
    void resizeEvent(QResizeEvent *event) override;
    FigureView &view() const { return *m_view; }
    /// Replaces the figure that is saved or copied, without drawing it. Use it for a figure that differs from
    /// the shown figure only in its caption, which only an export has.
    void setFigureForExport(FigurePtr figure) { m_figure = std::move(figure); }

private:
    void save(const QString &format);
    void copy();
    void offerAllRows();
    void showAllRows();

    FigurePtr m_figure;
    FigureView *m_view;
    QLabel *m_title;
    QLabel *m_subtitle;
    QHBoxLayout *m_controls;
    QHBoxLayout *m_belowTitle;
    QToolButton *m_showAll;
    QAction *m_pin = nullptr;
    bool m_statesPeriod = false;
};

} // namespace batchscope
