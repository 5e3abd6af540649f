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

/// The operator's own boards of the open context, one at a time. It only asks for changes, and is then given
/// the boards anew.
class BoardsPage : public Page
{
    Q_OBJECT

public:
    /// The source must outlive it.
    BoardsPage(Timeline &timeline, ChartSource &source);

    Drilldown::Page id() const override { return Drilldown::Page::Boards; }
    QString title() const override { return tr("Boards"); }
    QKeySequence shortcut() const override { return Qt::CTRL | Qt::Key_B; }
    void setAnalysis(const AnalysisPtr &analysis) override;
    void narrowTo(const Drilldown &drilldown) override;
    Drilldown place() const override { return {.page = id(), .text = shownBoard()}; }
    /// Shows the board of that name, else the one that was shown, else the first.
    void setBoards(const QList<Board> &boards, const QString &toShow = {});
    /// Empty if there is no board.
    QString shownBoard() const { return m_shown.name; }
    /// An empty format copies the picture.
    void exportBoard(const QString &format);

signals:
    void newBoardWanted();
    void renameWanted(const QString &board);
    void deleteWanted(const QString &board);
    void editWanted(const QString &board, qsizetype pin);
    /// The board with its charts in another order, of another width, or without one.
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
