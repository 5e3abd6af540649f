#pragma once

#include "widgets/charts/figures/figure.h"

namespace batchscope {

/// One of the operator's boards as one picture: two charts to a row, or one that is wide.
class BoardFigure : public Figure
{
public:
    struct Panel {
        FigurePtr figure;
        bool isWide = false;
    };

    BoardFigure(Scope scope, QString id, QString name, std::vector<Panel> panels);

    QString id() const override { return m_id; }
    QString title() const override { return plainLine(m_name, 120); }
    QString subtitle() const override;
    QSizeF smallestPage() const override;
    /// That of its first chart over a range. A chart of another time says so itself.
    std::optional<TimeRange> period() const override;
    std::optional<Error> problem() const override;
    void draw(Canvas &canvas, QRectF area) const override;
    /// Its charts have different columns, so each has a sheet of its own.
    Sheet sheet() const override { return {}; }

private:
    QString m_id;
    QString m_name;
    std::vector<Panel> m_panels;
};

/// Where a chart lies on a board, in the window and in a picture alike.
struct BoardPlace {
    int row = 0;
    int column = 0;
    int columns = 1;
};
/// `areWide` has an entry for each chart. One that would be alone in its row takes all of it.
std::vector<BoardPlace> arrangeBoard(const std::vector<bool> &areWide);

/// The figure under another title.
FigurePtr retitled(FigurePtr figure, const QString &title);
/// Stands for a chart that cannot be had.
FigurePtr missingFigure(const Scope &scope, const QString &title, const QString &cause);

} // namespace batchscope
