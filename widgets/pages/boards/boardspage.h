#pragma once

#include "widgets/charts/chart.h"
#include "widgets/charts/timeline.h"
#include "widgets/pages/page.h"

#include <QFutureWatcher>

class QComboBox;
class QGridLayout;
class QLabel;
class QMenu;
class QToolButton;
namespace batchscope {

class PinCard;

/// Shows the open context's boards, one at a time. The page changes no board itself: it emits a signal, and
/// then gets the changed boards through `setBoards`.
class BoardsPage : public Page
{
    Q_OBJECT

public:
    /// `source` must outlive the page.
    BoardsPage(Timeline &timeline, ChartSource &source);

    Drilldown::Page id() const override { return Drilldown::Page::Boards; }
    QString title() const override { return tr("Boards"); }
    QKeySequence shortcut() const override { return Qt::CTRL | Qt::Key_B; }
    QString manualSection() const override { return u"boards.md#boards"_s; }
    void setAnalysis(const AnalysisPtr &analysis) override;
    void narrowTo(const Drilldown &drilldown) override;
    Drilldown place() const override { return {.page = id(), .text = shownBoard()}; }
    /// Replaces the boards, and shows the board named `toShow`. If `toShow` is empty, the page keeps the
    /// board that it showed. If there is no such board, it shows the first.
    void setBoards(const QList<Board> &boards, const QString &toShow = {});
    /// The name of the shown board. Empty if there is no board.
    QString shownBoard() const { return m_shown.name; }
    /// Offers to save the shown board in that format. An empty format copies the picture to the clipboard.
    void exportBoard(const QString &format);

signals:
    void newBoardWanted();
    void renameWanted(const QString &board);
    void deleteWanted(const QString &board);
    void editWanted(const QString &board, qsizetype pin);
    /// The operator has moved a chart, changed its width, or unpinned it.
    void rearranged(const batchscope::Board &before, const batchscope::Board &after);

private:
    QWidget *makeControls();
    QMenu *makeAddMenu();
    QToolButton *makeArrangeButton(qsizetype pin);
    void showBoard(const Board &board);

    Timeline &m_timeline;
    ChartSource &m_source;
    std::optional<Scope> m_scope;
    QList<Board> m_boards;
    Board m_shown;
    QComboBox *m_boardBox;
    QList<QAction *> m_needBoard;
    QLabel *m_empty;
    QGridLayout *m_grid;
    std::vector<PinCard *> m_cards;
    QFutureWatcher<FigurePtr> m_exporting;
    QString m_exportFormat;
};

} // namespace batchscope
