#pragma once

#include "models/support/settings.h"
#include "widgets/charts/figures/imageexport.h"

class QMenu;
namespace batchscope {

/// The size and theme in which the window saves and copies pictures.
struct PictureStyle {
    QSize size = defaultExportSize;
    ThemeChoice themeChoice = ThemeChoice::System; ///< System means the theme that the window has.

    /// The style that every export from the window uses.
    static PictureStyle &chosen();
    static const QList<QSize> &sizes();
    /// Adds a menu of sizes and one of themes, which show and change `chosen`.
    static void offerIn(QMenu &menu);

    const Theme &theme() const;
    Encode capture(const Figure &figure, const QString &format) const
    {
        return captureFigure(figure, theme(), format, size);
    }
};

/// Asks where to save the figure, and suggests a name with its context and date.
void offerToSaveFigure(QWidget *parent, const Figure &figure, const QString &format, const OnSaved &onSaved);
/// Copies a picture of the figure to the clipboard. Returns the message for the operator.
QString copyFigure(const Figure &figure);

} // namespace batchscope
