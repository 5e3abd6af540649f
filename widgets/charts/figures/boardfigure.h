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
    /// The period that most of the board's charts have. A chart of another time states that time itself.
    std::optional<TimeRange> period() const override;
    std::optional<Error> problem() const override;
    void draw(Canvas &canvas, QRectF area) const override;
    /// Empty, since the board's charts have different columns. Each chart has a sheet of its own.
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
/// Returns each chart's place. `areWide` has an entry for each chart. A chart that is alone in its row takes
/// the whole row.
std::vector<BoardPlace> arrangeBoard(const std::vector<bool> &areWide);

/// Returns the figure under another title, or unchanged if `title` is empty.
FigurePtr retitled(FigurePtr figure, const QString &title);
/// A figure that shows `cause` in place of a chart that could not be loaded.
FigurePtr missingFigure(const Scope &scope, const QString &title, const QString &cause);

} // namespace batchscope
