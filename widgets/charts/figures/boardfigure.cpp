#include "widgets/charts/figures/boardfigure.h"

#include "models/support/format.h"
#include "models/support/period.h"

#include <QPainter>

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

/// A figure that cannot do with less room shrinks as a whole.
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
    constexpr double rowHeight = 290;
    const int rows = m_panels.empty() ? 0 : placesOf(m_panels).back().row + 1;
    return {m_panels.size() > 1 ? 1200.0 : 880.0,
            std::max(rowHeight * rows + roomAroundFigure.height(), 495.0)};
}

std::optional<TimeRange> BoardFigure::period() const
{
    const auto first =
        std::ranges::find_if(m_panels, [](const Panel &one) { return one.figure->period().has_value(); });
    return first == m_panels.end() ? std::nullopt : first->figure->period();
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
    const QSizeF pitch((area.width() + panelGap) / 2, (area.height() + panelGap) / (places.back().row + 1));
    const std::optional<TimeRange> shared = period();
    bool areAllBlank = true;
    for (size_t i = 0; i < places.size(); ++i) {
        const Figure &figure = *m_panels[i].figure;
        const QRectF frame(area.left() + pitch.width() * places[i].column,
                           area.top() + pitch.height() * places[i].row,
                           pitch.width() * places[i].columns - panelGap, pitch.height() - panelGap);
        const QString time = figure.period() ? formatRange(*figure.period()) : formatTime(figure.scope().at);
        const bool hasOwnTime = shared && time != formatRange(*shared) && !figure.subtitle().contains(time);
        const QRectF inside =
            canvas.panel(frame, figure.title(),
                         hasOwnTime ? tr("%1 · %2").arg(time, figure.subtitle()) : figure.subtitle());
        canvas.setBlank(false);
        drawToFit(canvas, figure, inside);
        areAllBlank &= canvas.isBlank();
    }
    canvas.setBlank(areAllBlank);
}

} // namespace batchscope
