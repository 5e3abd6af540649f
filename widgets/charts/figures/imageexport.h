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
/// Whether a picture of the figure would show only a notice or empty axes. It draws the figure, so it must be
/// called on the GUI thread.
bool isBlank(const Figure &figure);
/// Reads the context and time from a PNG file that Batchscope wrote. Empty for any other file.
std::optional<Scope> scopeOfPicture(const QString &path);

/// The figure with its title and caption, drawn anew at this size.
QImage renderFigure(const Figure &figure, const Theme &theme, QSize size = defaultExportSize);

/// The suffixes that `captureFigure` knows.
const QStringList &exportFormats();

/// Draws the figure at once, so it must be called on the GUI thread. The returned function turns the drawing
/// into the content of a file of that format.
Encode captureFigure(const Figure &figure, const Theme &theme, const QString &format,
                     QSize size = defaultExportSize);

} // namespace batchscope
