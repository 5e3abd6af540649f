#include "widgets/pages/boards/boardspage.h"

#include "widgets/charts/figures/boardfigure.h"
#include "widgets/charts/picturestyle.h"
#include "widgets/charts/rangebox.h"
#include "widgets/kit/controls.h"
#include "widgets/kit/links.h"
#include "widgets/pages/boards/pincard.h"

#include <QComboBox>
#include <QGridLayout>
#include <QMenu>
#include <QToolButton>

namespace batchscope {

BoardsPage::BoardsPage(Timeline &timeline, ChartSource &source)
    : m_timeline(timeline),
      m_source(source),
      m_boardBox(makeComboBox(u"board"_s, tr("Board"))),
      m_empty(makeParagraph("muted")),
      m_grid(new QGridLayout)
{
    m_boardBox->setMinimumContentsLength(22);
    connect(m_boardBox, &QComboBox::activated, this, [this](int index) { showBoard(m_boards.value(index)); });
    m_empty->setObjectName(u"emptyBoard"_s);
    m_empty->setAlignment(Qt::AlignCenter);
    m_empty->setText(tr("A board holds the charts that you choose, under titles of your own.\nUse \"Add a "
                        "chart\" above, or \"Pin to a board\" in any chart's Export menu."));

    m_grid->setSpacing(12);
    m_grid->setColumnStretch(0, 1);
    m_grid->setColumnStretch(1, 1);
    auto *content = new QVBoxLayout;
    content->addLayout(m_grid, 1);
    content->addWidget(m_empty, 100);
    auto *layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(12);
    layout->addWidget(makeControls());
    layout->addWidget(makeScrolling(content), 1);

    connect(&m_exporting, &QFutureWatcherBase::finished, this, [this] {
        if (m_exporting.isCanceled())
            return;
        if (m_exportFormat.isEmpty())
            emit outcomeReady(copyFigure(*m_exporting.result()));
        else
            offerToSaveFigure(this, *m_exporting.result(), m_exportFormat,
                              std::bind_front(&Page::outcomeReady, this));
    });
}

QWidget *BoardsPage::makeControls()
{
    auto *manage = new QMenu(this);
    manage->addAction(tr("&New board…"), this, &BoardsPage::newBoardWanted);
    auto *save = new QMenu(this);
    m_needBoard = {manage->addAction(tr("&Rename…"), this, [this] { emit renameWanted(shownBoard()); }),
                   manage->addAction(tr("&Delete…"), this, [this] { emit deleteWanted(shownBoard()); }),
                   save->addAction(tr("&Save as PNG…"), this, [this] { exportBoard(u"png"_s); }),
                   save->addAction(tr("Save as S&VG…"), this, [this] { exportBoard(u"svg"_s); }),
                   save->addAction(tr("&Copy as image"), this, [this] { exportBoard({}); })};
    PictureStyle::offerIn(*save);
    return makeRow({m_boardBox, makeRangeBox(m_timeline), makeMenuButton(tr("Add a chart"), makeAddMenu()),
                    makeMenuButton(tr("Manage boards"), manage), nullptr,
                    makeMenuButton(tr("Export board"), save)});
}

QMenu *BoardsPage::makeAddMenu()
{
    auto *menu = new QMenu(this);
    menu->addAction(tr("A &metric or a query…"), this,
                    [this] { openLink(this, {Drilldown::Page::Metrics}); });
    menu->addSeparator();
    const std::map<Chart::Subject, QMenu *> lists{
        {Chart::Subject::Cluster, menu->addMenu(tr("The cluster &now"))},
        {Chart::Subject::ClusterOverTime, menu->addMenu(tr("Over &time"))},
        {Chart::Subject::Period, menu->addMenu(tr("&Usage and adoption"))}};
    // Some charts share a title, so each entry also shows the chart's id, as `export` takes it.
    for (const Chart &chart : allCharts()) {
        if (lists.contains(chart.subject))
            lists.at(chart.subject)
                ->addAction(asButtonText(chart.title) + u'\t' + chart.id, this,
                            [this, id = chart.id] { emit pinWanted({.chart = id}); });
    }
    return menu;
}

QToolButton *BoardsPage::makeArrangeButton(qsizetype pin)
{
    auto *menu = new QMenu;
    QToolButton *button = makeMenuButton(tr("Arrange"), menu);
    menu->setParent(button, menu->windowFlags());
    const auto add = [&](const QString &text, const std::function<void(QList<Pin> &)> &edit) {
        return menu->addAction(text, this, [this, edit] {
            Board after = m_shown;
            edit(after.pins);
            emit rearranged(Board(m_shown), after);
        });
    };
    menu->addAction(tr("&Title, unit and board…"), this, [this, pin] { emit editWanted(shownBoard(), pin); });
    add(tr("Move &earlier"), [pin](QList<Pin> &pins) { pins.move(pin, pin - 1); })->setEnabled(pin > 0);
    add(tr("Move &later"), [pin](QList<Pin> &pins) {
        pins.move(pin, pin + 1);
    })->setEnabled(pin + 1 < m_shown.pins.size());
    add(m_shown.pins[pin].isWide ? tr("Half &width") : tr("Full &width"),
        [pin](QList<Pin> &pins) { pins[pin].isWide = !pins[pin].isWide; });
    menu->addSeparator();
    add(tr("&Unpin"), [pin](QList<Pin> &pins) { pins.removeAt(pin); });
    return button;
}

void BoardsPage::setBoards(const QList<Board> &boards, const QString &toShow)
{
    m_boards = boards;
    m_boardBox->clear();
    for (const Board &board : boards)
        m_boardBox->addItem(plainLine(board.name, 80));
    m_boardBox->setVisible(!boards.isEmpty());
    for (QAction *action : std::as_const(m_needBoard))
        action->setEnabled(!boards.isEmpty());
    const Board *named = findBoard(m_boards, toShow.isEmpty() ? m_shown.name : toShow);
    showBoard(named ? *named : m_boards.value(0));
}

void BoardsPage::showBoard(const Board &board)
{
    m_boardBox->setCurrentIndex(int(m_boards.indexOf(board)));
    if (std::exchange(m_shown, board).pins == board.pins)
        return;
    // Delete the cards later, because this call may come from the menu of one of them.
    for (PinCard *card : std::exchange(m_cards, {})) {
        m_grid->removeWidget(card);
        card->hide();
        card->deleteLater();
    }
    std::vector<bool> areWide;
    std::ranges::transform(board.pins, std::back_inserter(areWide), &Pin::isWide);
    for (const auto &[row, column, columns] : arrangeBoard(areWide)) {
        const qsizetype pin = std::ssize(m_cards);
        PinCard *card = m_cards.emplace_back(new PinCard(board.pins[pin], m_timeline, m_source));
        card->card().addControl(makeArrangeButton(pin));
        adopt(card->card());
        m_grid->addWidget(card, row, column, 1, columns);
        card->setScope(isVisible() ? m_scope : std::nullopt);
    }
    m_empty->setVisible(m_cards.empty());
}

void BoardsPage::narrowTo(const Drilldown &drilldown)
{
    setBoards(QList(m_boards), drilldown.text);
}

void BoardsPage::setAnalysis(const AnalysisPtr &analysis)
{
    m_scope = scopeOf(analysis);
    for (PinCard *card : m_cards)
        card->setScope(m_scope);
}

void BoardsPage::exportBoard(const QString &format)
{
    if (m_shown.pins.isEmpty()) {
        emit outcomeReady(fail(tr("There is no chart on this board to export.")));
        return;
    }
    m_exportFormat = format;
    m_exporting.setFuture(chartOfBoard(m_shown).load(m_source));
}

} // namespace batchscope
