#pragma once

#include "widgets/charts/figures/figure.h"
#include "widgets/kit/saving.h"

#include <QImage>

namespace batchscope {

constexpr QSize defaultExportSize(1600, 900);

/// "prod-eu · All namespaces · 2026-12-25 06:00:00 UTC".
QString captionOf(const Figure &figure);

/// The figure with its title and caption, drawn anew at this size.
QImage renderFigure(const Figure &figure, const Theme &theme, QSize size = defaultExportSize);

/// The suffixes that `captureFigure` knows.
const QStringList &exportFormats();

/// Draws the figure now, which only the GUI thread may do. The result makes a file of that format from the
/// drawing.
Encode captureFigure(const Figure &figure, const Theme &theme, const QString &format,
                     QSize size = defaultExportSize);

} // namespace batchscope
