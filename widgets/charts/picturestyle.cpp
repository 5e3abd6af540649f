#include "widgets/charts/picturestyle.h"

#include <QApplication>
#include <QClipboard>
#include <QMenu>

#include <numeric>

namespace batchscope {

namespace {

/// Adds a checkable action for each choice. The check marks are set each time the menu opens, since another
/// menu may have changed the style.
template <typename Value>
void addChoices(QMenu &menu, Value PictureStyle::*field, const QList<std::pair<QString, Value>> &choices)
{
    for (const auto &[text, value] : choices) {
        QAction *action =
            menu.addAction(text, &menu, [field, value = value] { PictureStyle::chosen().*field = value; });
        action->setCheckable(true);
        QObject::connect(&menu, &QMenu::aboutToShow, action, [action, field, value = value] {
            action->setChecked(PictureStyle::chosen().*field == value);
        });
    }
}

} // namespace

PictureStyle &PictureStyle::chosen()
{
    static PictureStyle style;
    return style;
}

const QList<QSize> &PictureStyle::sizes()
{
    static const QList<QSize> all{{1280, 720},  defaultExportSize, {1920, 1080},
                                  {3840, 2160}, {1600, 1200},      {1200, 1600}};
    return all;
}

void PictureStyle::offerIn(QMenu &menu)
{
    QList<std::pair<QString, QSize>> named;
    for (const QSize one : sizes()) {
        const QSize ratio = one / std::gcd(one.width(), one.height());
        named.append(
            {tr("%1 × %2 (%3:%4)").arg(one.width()).arg(one.height()).arg(ratio.width()).arg(ratio.height()),
             one});
    }
    addChoices(*menu.addMenu(tr("Picture si&ze")), &PictureStyle::size, named);
    addChoices(*menu.addMenu(tr("Picture &theme")), &PictureStyle::themeChoice,
               {{tr("As the window"), ThemeChoice::System},
                {tr("Light"), ThemeChoice::Light},
                {tr("Dark"), ThemeChoice::Dark}});
}

const Theme &PictureStyle::theme() const
{
    return themeChoice == ThemeChoice::System ? Theme::current()
           : themeChoice == ThemeChoice::Dark ? Theme::dark()
                                              : Theme::light();
}

void offerToSaveFigure(QWidget *parent, const Figure &figure, const QString &format, const OnSaved &onSaved)
{
    // Draw the figure before the dialog opens, so that the file shows what the operator saw when they asked.
    offerToSave(parent, pictureNameOf(figure.scope(), figure.id(), format),
                PictureStyle::chosen().capture(figure, format), onSaved);
}

QString copyFigure(const Figure &figure)
{
    const PictureStyle &style = PictureStyle::chosen();
    QApplication::clipboard()->setImage(renderFigure(figure, style.theme(), style.size));
    return tr("Copied \"%1\" as an image.").arg(figure.title());
}

} // namespace batchscope
