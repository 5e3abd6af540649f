#include "widgets/pages/jobs/checklistview.h"

#include "widgets/kit/controls.h"
#include "widgets/kit/theme.h"

#include <QPainter>

namespace batchscope {
namespace {

using Standing = StageCheck::Standing;

/// Each standing has a shape of its own, so that colour is not needed to tell them apart.
void drawStanding(QPainter &painter, QPointF centre, double radius, const StageCheck &check)
{
    const Theme &theme = Theme::current();
    const auto at = [&](double x, double y) { return centre + QPointF(x, y) * radius; };
    const bool isFilled = check.standing == Standing::Passed || check.standing == Standing::Blocked;
    QColor colour = theme.muted;
    if (check.standing == Standing::Passed)
        colour = theme.good;
    else if (check.standing == Standing::Blocked || check.standing == Standing::WillBlock)
        colour = check.stage == Stage::Configuration ? theme.fault : theme.warning;

    painter.setPen(QPen(colour, 1.3));
    painter.setBrush(isFilled ? colour : theme.card);
    painter.drawEllipse(centre, radius, radius);
    painter.setPen(
        QPen(isFilled ? readableOn(colour) : colour, 1.7, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
    if (check.standing == Standing::Passed) {
        painter.drawPolyline(QPolygonF{at(-0.42, 0.03), at(-0.12, 0.33), at(0.42, -0.3)});
    } else if (check.standing == Standing::NotNeeded) {
        painter.drawLine(at(-0.4, 0), at(0.4, 0));
    } else if (check.standing == Standing::Blocked || check.standing == Standing::WillBlock) {
        painter.drawLine(at(0, -0.48), at(0, 0.08));
        painter.drawPoint(at(0, 0.48));
    }
}

} // namespace

ChecklistView::ChecklistView()
{
    setObjectName(u"checklist"_s);
    setAccessibleName(tr("Stages"));
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    hide();
}

void ChecklistView::setChecks(std::vector<StageCheck> checks)
{
    m_checks = std::move(checks);
    QStringList lines;
    for (const StageCheck &check : m_checks)
        lines.append(
            QStringList(QStringList{tr("%1: %2").arg(labelOf(check.stage), labelOf(check.standing))} +
                        check.notes)
                .join(u". "));
    setAccessibleDescription(lines.join(u'\n'));
    setToolTip(asTooltip(lines.join(u'\n')));
    setVisible(!m_checks.empty());
    update();
}

void ChecklistView::paintEvent(QPaintEvent * /*event*/)
{
    const Theme &theme = Theme::current();
    const int line = fontMetrics().height();
    const double radius = line * 0.42;
    const int indent = line * 3 / 2;
    const int gap = line * 3 / 4;
    const auto stages = int(m_checks.size());
    // The notes that do not fit are in the tooltip.
    int roomForNotes = (height() - stages * (line + gap)) / line;

    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    const auto write = [&](int top, const QString &text, const QColor &colour, QFont::Weight weight) {
        QFont weighted = font();
        weighted.setWeight(weight);
        painter.setFont(weighted);
        painter.setPen(colour);
        painter.drawText(QRect(indent, top, width() - indent, line), Qt::AlignVCenter,
                         painter.fontMetrics().elidedText(text, Qt::ElideRight, width() - indent));
    };
    int top = gap / 2;
    for (const StageCheck &check : m_checks) {
        const QPointF centre(radius + 1, top + line / 2.0);
        const bool isBlocked = check.standing == Standing::Blocked;
        const bool isFaint = check.standing == Standing::NotReached ||
                             check.standing == Standing::NotNeeded || check.standing == Standing::Unknown;
        write(top, labelOf(check.stage), isFaint ? theme.muted : theme.text,
              isBlocked ? QFont::DemiBold : QFont::Normal);
        top += line;
        for (const QString &note : check.notes) {
            if (roomForNotes-- <= 0)
                break;
            write(top, note, isBlocked ? theme.text : theme.muted, QFont::Normal);
            top += line;
        }
        top += gap;
        if (&check != &m_checks.back()) {
            painter.setPen(QPen(theme.border, 1.5));
            painter.drawLine(centre, QPointF(centre.x(), top + line / 2.0));
        }
        drawStanding(painter, centre, radius, check);
    }
}

} // namespace batchscope
