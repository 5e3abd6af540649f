#pragma once

#include "widgets/charts/figures/figure.h"
#include "widgets/kit/saving.h"

#include <QImage>

namespace batchscope {

constexpr QSize defaultExportSize(1600, 900);

/// "prod-eu · All namespaces · 2026-12-25 06:00:00 UTC", or with the figure's period in place of that time.
QString captionOf(const Figure &figure);
/// "prod-eu_2026-12-25_node-load.png".
QString pictureNameOf(const Scope &scope, const QString &id, const QString &format);
/// Whether a picture of it would show only a notice. It draws the figure, so only the GUI thread may ask.
bool isBlank(const Figure &figure);
/// What a PNG file that we wrote says of its data. Nothing for any other file.
std::optional<Scope> scopeOfPicture(const QString &path);

/// The figure with its title and caption, drawn anew at this size.
QImage renderFigure(const Figure &figure, const Theme &theme, QSize size = defaultExportSize);

/// The suffixes that `captureFigure` knows.
const QStringList &exportFormats();

/// Draws the figure now, which only the GUI thread may do. The result makes a file of that format from the
/// drawing.
Encode captureFigure(const Figure &figure, const Theme &theme, const QString &format,
                     QSize size = defaultExportSize);

} // namespace batchscope
