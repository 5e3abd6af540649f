#include "widgets/charts/figurecard.h"

#include "widgets/charts/chart.h"
#include "widgets/charts/picturestyle.h"
#include "widgets/kit/controls.h"

#include <QHBoxLayout>
#include <QMenu>
#include <QToolButton>

namespace batchscope {

FigureCard::FigureCard(const Figure &blank)
    : m_view(new FigureView(blank)),
      m_title(new ElidedLabel("heading")),
      m_subtitle(new ElidedLabel("muted")),
      m_controls(new QHBoxLayout)
{
    setObjectName(blank.id() + u"-card"_s);
    setProperty("role", u"card"_s);
    m_title->setText(blank.title());
    m_title->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    m_subtitle->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    m_subtitle->setObjectName(u"subtitle"_s);

    auto *menu = new QMenu(this);
    menu->addAction(tr("&Save as PNG…"), this, [this] { save(u"png"_s); });
    menu->addAction(tr("Save as S&VG…"), this, [this] { save(u"svg"_s); });
    menu->addAction(tr("Save &data as CSV…"), this, [this] { save(u"csv"_s); });
    menu->addAction(tr("&Copy as image"), this, &FigureCard::copy);
    PictureStyle::offerIn(*menu);
    menu->addSeparator();
    m_pin = menu->addAction(tr("&Pin to a board…"), this, [this] { emit pinWanted(m_figure->asPin()); });
    m_pin->setEnabled(false);
    addActions(menu->actions());
    setContextMenuPolicy(Qt::ActionsContextMenu);
    QToolButton *exportButton = makeMenuButton(tr("Export"), menu);
    exportButton->setObjectName(u"export"_s);

    exportButton->setAccessibleName(tr("Export %1").arg(blank.title()));

    auto *header = new QHBoxLayout;
    header->addWidget(m_title, 1);
    m_controls->setSpacing(0);
    header->addLayout(m_controls);
    header->addSpacing(8);
    header->addWidget(exportButton);

    auto *layout = new QVBoxLayout(this);
    layout->setContentsMargins(16, 10, 12, 8);
    layout->setSpacing(0);
    layout->addLayout(header);
    layout->addWidget(m_subtitle);
    layout->addSpacing(8);
    layout->addWidget(m_view, 1);
    connect(m_view, &FigureView::drilled, this, &FigureCard::drilled);
}

void FigureCard::setFigure(FigurePtr figure)
{
    m_figure = std::move(figure);
    if (m_figure) {
        m_title->setText(m_figure->title());
        m_subtitle->setText(m_statesPeriod && m_figure->period() ? m_figure->datedSubtitle()
                                                                 : m_figure->subtitle());
    } else {
        m_subtitle->clear();
    }
    m_view->setAccessibleDescription(m_subtitle->text());
    m_view->setFigure(m_figure);
    m_pin->setEnabled(m_figure && canBePinned(m_figure->asPin()));
}

QSize FigureCard::sizeFor(QSizeF area) const
{
    const QSize around(layout()->contentsMargins().left() + layout()->contentsMargins().right() + 4,
                       fontMetrics().height() * 5);
    return around + (area * fontInfo().pixelSize() / figureTextPixels).toSize();
}

void FigureCard::forbidPinning()
{
    m_pin->setVisible(false);
}

void FigureCard::addControl(QWidget *control)
{
    m_controls->addWidget(control);
}

void FigureCard::save(const QString &format)
{
    if (m_figure)
        offerToSaveFigure(this, *m_figure, format, std::bind_front(&FigureCard::exported, this));
}

void FigureCard::copy()
{
    if (m_figure)
        emit exported(copyFigure(*m_figure));
}

} // namespace batchscope
