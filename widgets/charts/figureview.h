#pragma once

#include "widgets/charts/figures/figure.h"
#include "widgets/charts/timeline.h"

#include <QKeyEvent>
#include <QPixmap>
#include <QTimer>
#include <QWidget>

namespace batchscope {

/// Shows a Figure, with tooltips and clicks.
class FigureView : public QWidget
{
    Q_OBJECT

public:
    /// The view takes its name from `blank`, and shows nothing yet. When it is hidden, it keeps its picture
    /// for `keepsPictureFor`.
    explicit FigureView(const Figure &blank, Duration keepsPictureFor = 10s);

    /// Null empties the view.
    void setFigure(FigurePtr figure);
    /// Makes the view share the timeline's crosshair, and zoom the timeline by dragging. This applies only to
    /// figures with a time axis.
    void follow(Timeline &timeline);
    /// Whether the picture shows the last figure that was set. That can take a while, since a page's figures
    /// are drawn one after another.
    bool isDrawn() const { return !m_pictureIsOld; }
    /// The hit areas of the figure that was last drawn, in this widget's coordinates.
    const std::vector<HitArea> &hitAreas() const { return m_hitAreas; }

protected:
    bool event(QEvent *event) override;
    void hideEvent(QHideEvent *event) override;
    void paintEvent(QPaintEvent *event) override;
    void keyPressEvent(QKeyEvent *event) override;
    void leaveEvent(QEvent *event) override;
    void mousePressEvent(QMouseEvent *event) override;
    void mouseMoveEvent(QMouseEvent *event) override;
    void mouseReleaseEvent(QMouseEvent *event) override;

private:
    const HitArea *hitAreaAt(QPointF position) const;

    void drawSoon();
    void drawPicture();
    void dropPictureIfHidden();
    void drawCursor(QPainter &painter) const;

    Timeline *m_timeline = nullptr;
    std::optional<TimeAxis> m_timeAxis;
    std::optional<Timestamp> m_dragStart;
    FigurePtr m_figure;
    FigurePtr m_drawn; ///< The figure that was last drawn. It is kept because the hit areas refer to it.
    QPixmap m_picture;
    QTimer m_hiddenFor;
    const Theme *m_pictureTheme = nullptr;
    bool m_pictureIsOld = true;
    std::vector<HitArea> m_hitAreas;
    std::optional<size_t> m_focused; ///< The hit area that the arrow keys have reached.
};

} // namespace batchscope
