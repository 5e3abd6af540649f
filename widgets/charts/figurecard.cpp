#include "widgets/charts/figurecard.h"

#include "widgets/charts/chart.h"
#include "widgets/charts/picturestyle.h"
#include "widgets/kit/controls.h"

#include <QDialog>
#include <QHBoxLayout>
#include <QMenu>
#include <QPushButton>
#include <QToolButton>

namespace batchscope {

FigureCard::FigureCard(const Figure &blank)
    : m_view(new FigureView(blank)),
      m_title(new ElidedLabel("heading")),
      m_subtitle(new ElidedLabel("muted")),
      m_controls(new QHBoxLayout),
      m_belowTitle(new QHBoxLayout),
      m_showAll(makeToolButton(tr("Show all")))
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
    m_controls->setSpacing(4);
    header->setSpacing(6);
    header->addLayout(m_controls);

    header->addWidget(exportButton);

    auto *layout = new QVBoxLayout(this);
    layout->setContentsMargins(16, 9, 12, 6);
    layout->setSpacing(0);
    layout->addLayout(header);
    m_belowTitle->setSpacing(8);
    m_belowTitle->addWidget(m_subtitle, 1);
    m_belowTitle->addWidget(m_showAll);
    layout->addLayout(m_belowTitle);
    layout->addSpacing(6);
    layout->addWidget(m_view, 1);
    m_showAll->setProperty("role", u"link"_s);
    m_showAll->hide();
    connect(m_showAll, &QToolButton::clicked, this, &FigureCard::showAllRows);
}

void FigureCard::setFigure(FigurePtr figure)
{
    m_figure = std::move(figure);
    if (m_figure) {
        m_title->setText(m_figure->title());
        const QString own =
            m_figure->period() ? m_figure->datedSubtitle() : tr("Now · %1").arg(m_figure->subtitle());
        const bool isStandIn = !m_figure->period() && m_figure->scope().isStandIn;
        m_subtitle->setText(isStandIn        ? tr("From history · %1").arg(m_figure->subtitle())
                            : m_statesPeriod ? own
                                             : m_figure->subtitle());
        for (QLabel *label : {m_title, m_subtitle})
            label->setAccessibleDescription(m_figure->basis());
    } else {
        m_subtitle->clear();
    }
    m_view->setAccessibleDescription(m_subtitle->text());
    m_view->setFigure(m_figure);
    m_pin->setEnabled(m_figure && canBePinned(m_figure->asPin()));
    offerAllRows();
}

void FigureCard::resizeEvent(QResizeEvent *event)
{
    QFrame::resizeEvent(event);
    offerAllRows();
}

void FigureCard::offerAllRows()
{
    m_showAll->setVisible(m_figure &&
                          m_figure->heightForAllRows() * fontInfo().pixelSize() / figureTextPixels >
                              m_view->height());
}

void FigureCard::showAllRows()
{
    auto *dialog = new QDialog(this);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setWindowTitle(tr("%1, as of %2").arg(m_figure->title(), m_figure->describeTime()));
    dialog->resize(window()->size() * 0.86);
    auto *card = new FigureCard(*m_figure);
    card->forbidPinning();
    card->setFigure(m_figure);
    // Rows of their least height are hard to read.
    card->setMinimumHeight(card->sizeFor({0, m_figure->heightForAllRows() * 1.35}).height());
    connect(card, &FigureCard::exported, this, &FigureCard::exported);
    auto *close = new QPushButton(tr("Close"));
    connect(close, &QPushButton::clicked, dialog, &QDialog::reject);
    auto *inScroll = new QVBoxLayout;
    inScroll->addWidget(card);
    auto *layout = new QVBoxLayout(dialog);
    layout->addWidget(makeScrolling(inScroll), 1);
    layout->addWidget(close, 0, Qt::AlignRight);
    dialog->open();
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

void FigureCard::addBelowTitle(QWidget *control)
{
    control->setProperty("role", u"compact"_s);
    m_belowTitle->insertWidget(0, control);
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
