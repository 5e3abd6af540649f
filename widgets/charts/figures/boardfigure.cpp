#include "widgets/charts/figures/boardfigure.h"

#include "models/support/period.h"
#include "models/support/text.h"

#include <QPainter>

#include <numeric>

namespace batchscope {

namespace {

constexpr double panelGap = 12;

class RetitledFigure : public Figure
{
public:
    RetitledFigure(FigurePtr figure, const QString &title)
        : Figure(figure->scope()), m_figure(std::move(figure)), m_title(plainLine(title, 120))
    {
    }

    QString id() const override { return m_figure->id(); }
    QString title() const override { return m_title; }
    QString subtitle() const override { return m_figure->subtitle(); }
    QString basis() const override { return m_figure->basis(); }
    bool followsNamespaceFilter() const override { return m_figure->followsNamespaceFilter(); }
    QSizeF smallestPage() const override { return m_figure->smallestPage(); }
    QSizeF leastArea() const override { return m_figure->leastArea(); }
    double heightForAllRows() const override { return m_figure->heightForAllRows(); }
    std::optional<TimeRange> period() const override { return m_figure->period(); }
    std::optional<Error> problem() const override { return m_figure->problem(); }
    void draw(Canvas &canvas, QRectF area) const override { m_figure->draw(canvas, area); }
    Sheet sheet() const override { return m_figure->sheet(); }

private:
    FigurePtr m_figure;
    QString m_title;
};

class MissingFigure : public Figure
{
public:
    MissingFigure(const Scope &scope, const QString &title, QString cause)
        : Figure(scope), m_title(plainLine(title, 120)), m_cause(std::move(cause))
    {
    }

    QString id() const override { return u"missing"_s; }
    QString title() const override { return m_title; }
    QString subtitle() const override { return {}; }
    std::optional<Error> problem() const override { return Error{.message = m_cause}; }
    void draw(Canvas &canvas, QRectF area) const override { canvas.notice(area, tr("No chart"), m_cause); }
    Sheet sheet() const override { return {}; }

private:
    QString m_title;
    QString m_cause;
};

/// Draws the figure, scaled down as a whole if `rect` is smaller than its `leastArea`.
void drawToFit(Canvas &canvas, const Figure &figure, const QRectF &rect)
{
    const QSizeF least = figure.leastArea();
    const double scale = std::min(
        {1.0, rect.width() / std::max(least.width(), 1.0), rect.height() / std::max(least.height(), 1.0)});
    canvas.painter().save();
    canvas.painter().scale(scale, scale);
    figure.draw(canvas, {rect.topLeft() / scale, rect.size() / scale});
    canvas.painter().restore();
}

std::vector<BoardPlace> placesOf(const std::vector<BoardFigure::Panel> &panels)
{
    std::vector<bool> areWide;
    std::ranges::transform(panels, std::back_inserter(areWide), &BoardFigure::Panel::isWide);
    return arrangeBoard(areWide);
}

/// The preferred height of each row of the board.
std::vector<double> rowHeightsOf(const std::vector<BoardFigure::Panel> &panels)
{
    constexpr double usualHeight = 290;
    constexpr double heading = 80;
    const std::vector<BoardPlace> places = placesOf(panels);
    std::vector heights(places.empty() ? 0 : size_t(places.back().row) + 1, usualHeight);
    for (size_t i = 0; i < places.size(); ++i) {
        double &height = heights[size_t(places[i].row)];
        height = std::clamp(panels[i].figure->leastArea().height() + heading, height, 2 * usualHeight);
    }
    return heights;
}

} // namespace

std::vector<BoardPlace> arrangeBoard(const std::vector<bool> &areWide)
{
    std::vector<BoardPlace> places;
    for (int row = 0; places.size() < areWide.size(); ++row) {
        const size_t next = places.size();
        const bool isPair = next + 1 < areWide.size() && !areWide[next] && !areWide[next + 1];
        places.push_back({row, 0, isPair ? 1 : 2});
        if (isPair)
            places.push_back({row, 1, 1});
    }
    return places;
}

FigurePtr retitled(FigurePtr figure, const QString &title)
{
    return title.isEmpty() ? figure : std::make_shared<RetitledFigure>(std::move(figure), title);
}

FigurePtr missingFigure(const Scope &scope, const QString &title, const QString &cause)
{
    return std::make_shared<MissingFigure>(scope, title, cause);
}

BoardFigure::BoardFigure(Scope scope, QString id, QString name, std::vector<Panel> panels)
    : Figure(std::move(scope)), m_id(std::move(id)), m_name(std::move(name)), m_panels(std::move(panels))
{
}

QString BoardFigure::subtitle() const
{
    return scope().context.shortName();
}

QSizeF BoardFigure::smallestPage() const
{
    const std::vector<double> heights = rowHeightsOf(m_panels);
    return {m_panels.size() > 1 ? 1200.0 : 880.0,
            std::max(std::reduce(heights.begin(), heights.end()) + roomAroundFigure.height(), 495.0)};
}

std::optional<TimeRange> BoardFigure::period() const
{
    // The caption has the period of most charts, and each other chart states its own.
    const auto periodOf = [](const Panel &panel) {
        return panel.figure->period() ? formatRange(*panel.figure->period()) : QString();
    };
    const auto most = std::ranges::max_element(m_panels, {}, [&](const Panel &panel) {
        return panel.figure->period() ? std::ranges::count(m_panels, periodOf(panel), periodOf) : 0;
    });
    return most == m_panels.end() ? std::nullopt : most->figure->period();
}

std::optional<Error> BoardFigure::problem() const
{
    QStringList messages;
    for (const Panel &panel : m_panels) {
        if (const std::optional<Error> problem = panel.figure->problem())
            messages.append(tr("\"%1\": %2").arg(panel.figure->title(), problem->message));
    }
    return messages.isEmpty() ? std::nullopt : std::optional(Error{.message = messages.join(u' ')});
}

void BoardFigure::draw(Canvas &canvas, QRectF area) const
{
    if (m_panels.empty()) {
        canvas.notice(area, tr("This board has no charts"), {});
        return;
    }
    const std::vector<BoardPlace> places = placesOf(m_panels);
    const std::vector<double> heights = rowHeightsOf(m_panels);
    const QSizeF unit((area.width() + panelGap) / 2,
                      (area.height() + panelGap) / std::reduce(heights.begin(), heights.end()));
    const std::optional<TimeRange> shared = period();
    bool areAllBlank = true;
    for (size_t i = 0; i < places.size(); ++i) {
        const Figure &figure = *m_panels[i].figure;
        const auto row = heights.begin() + places[i].row;
        const QRectF frame(area.left() + unit.width() * places[i].column,
                           area.top() + unit.height() * std::reduce(heights.begin(), row),
                           unit.width() * places[i].columns - panelGap, unit.height() * *row - panelGap);
        const bool hasOwnTime = shared && figure.describeTime() != formatRange(*shared);
        const QRectF inside =
            canvas.panel(frame, figure.title(), hasOwnTime ? figure.datedSubtitle() : figure.subtitle());
        canvas.setBlank(false);
        drawToFit(canvas, figure, inside);
        areAllBlank &= canvas.isBlank();
    }
    canvas.setBlank(areAllBlank);
}

} // namespace batchscope
