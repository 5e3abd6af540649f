#include "app/boardactions.h"

#include "models/support/format.h"
#include "widgets/kit/controls.h"
#include "widgets/pages/boards/boardspage.h"
#include "widgets/shell/pindialog.h"

#include <QInputDialog>
#include <QMessageBox>
#include <QPushButton>

namespace batchscope {

namespace {

/// Returns the board of that name, and first appends it if there is none.
Board &boardNamed(QList<Board> &boards, const QString &name)
{
    const auto found = std::ranges::find(boards, name, &Board::name);
    return found == boards.end() ? boards.emplace_back(Board{name}) : *found;
}

Result<void> changedMeanwhile()
{
    return fail(tr("Nothing was saved, since another program has changed this board meanwhile."));
}

} // namespace

BoardActions::BoardActions(Session &session, BoardsPage &page, QWidget *window)
    : QObject(window), m_session(session), m_page(page), m_window(window)
{
    connect(&page, &BoardsPage::newBoardWanted, this, [this] { askForName({}); });
    connect(&page, &BoardsPage::renameWanted, this, &BoardActions::askForName);
    connect(&page, &BoardsPage::deleteWanted, this, &BoardActions::askToDelete);
    connect(&page, &BoardsPage::editWanted, this, &BoardActions::edit);
    connect(&page, &BoardsPage::rearranged, this, &BoardActions::rearrange);
    connect(&session, &Session::contextChanged, this, [this] { m_page.setBoards(boards()); });
    m_settingsFile.setFiles({session.workspace().settings.path()});
    connect(&m_settingsFile, &FileWatch::changed, this, [this] {
        m_session.applySettings();
        m_page.setBoards(boards());
    });
    page.setBoards(boards());
}

QList<Board> BoardActions::boards() const
{
    return m_session.workspace().boardsOf(m_session.label().name);
}

bool BoardActions::change(const QString &context, const QString &toShow, const Edit &edit)
{
    Result<void> edited;
    const Result<void> saved =
        m_session.workspace().settings.changeContext(context, [&](ContextSettings &settings) {
            QList<Board> draft = m_session.workspace().boardsOf(context, settings);
            edited = edit(draft);
            if (edited)
                settings.boards = draft;
        });
    if (!saved || !edited)
        emit finished(fail(saved ? edited.error() : saved.error()));
    m_session.applySettings();
    m_page.setBoards(boards(), toShow);
    return saved && edited;
}

void BoardActions::askForPin(const Pin &pin, const QString &board,
                             const std::function<void(const Pin &, const QString &)> &onSaved)
{
    QStringList names;
    for (const Board &one : boards())
        names.append(one.name);
    auto *dialog = new PinDialog(pin, names, board, m_window);
    connect(dialog, &QDialog::accepted, this, [dialog, onSaved] { onSaved(dialog->pin(), dialog->board()); });
    dialog->open();
}

void BoardActions::pin(const Pin &pin)
{
    const QString context = m_session.label().name;
    if (context.isEmpty()) {
        emit finished(fail(tr("A board belongs to a context. Open one first.")));
        return;
    }
    askForPin(pin, m_page.shownBoard().isEmpty() ? tr("My board") : m_page.shownBoard(),
              [this, context](const Pin &edited, const QString &board) {
                  const auto append = [&](QList<Board> &all) {
                      boardNamed(all, board).pins.append(edited);
                      return Result<void>();
                  };
                  if (change(context, board, append) && !m_page.isVisible())
                      emit finished(tr("Pinned to \"%1\", on the Boards page.").arg(plainLine(board, 80)));
              });
}

void BoardActions::edit(const QString &board, qsizetype index)
{
    QList<Board> known = boards();
    const Pin before = boardNamed(known, board).pins.value(index);
    askForPin(before, board,
              [=, this, context = m_session.label().name](const Pin &after, const QString &target) {
                  change(context, target, [&](QList<Board> &all) {
                      QList<Pin> &pins = boardNamed(all, board).pins;
                      if (index >= pins.size() || pins[index] != before)
                          return changedMeanwhile();
                      pins.removeAt(index);
                      QList<Pin> &destination = boardNamed(all, target).pins;
                      destination.insert(target == board ? index : destination.size(), after);
                      return Result<void>();
                  });
              });
}

void BoardActions::rearrange(const Board &before, const Board &after)
{
    change(m_session.label().name, after.name, [&](QList<Board> &all) {
        return std::exchange(boardNamed(all, before.name), after) == before ? Result<void>()
                                                                            : changedMeanwhile();
    });
}

void BoardActions::askForName(const QString &board)
{
    auto *dialog = new QInputDialog(m_window);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setWindowTitle(board.isEmpty() ? tr("New board") : tr("Rename the board"));
    dialog->setLabelText(tr("Name"));
    dialog->setTextValue(board);
    connect(dialog, &QInputDialog::textValueSelected, this,
            [this, board, context = m_session.label().name](const QString &text) {
                const QString name = text.simplified();
                if (name == board)
                    return;
                change(context, name, [&](QList<Board> &all) -> Result<void> {
                    if (name.isEmpty() || findBoard(all, name))
                        return fail(name.isEmpty()
                                        ? tr("A board needs a name.")
                                        : tr("There is a board \"%1\" already.").arg(plainLine(name, 80)));
                    boardNamed(all, board).name = name;
                    return {};
                });
            });
    dialog->open();
}

void BoardActions::askToDelete(const QString &board)
{
    QList<Board> known = boards();
    QMessageBox *question = makeQuestion(
        m_window, tr("Delete the board?"),
        tr("This deletes \"%1\" with its %2.")
            .arg(plainLine(board, 80), countOf(boardNamed(known, board).pins.size(), "chart", "charts")));
    connect(question->addButton(tr("Delete"), QMessageBox::DestructiveRole), &QPushButton::clicked, this,
            [this, board, context = m_session.label().name] {
                change(context, {}, [&](QList<Board> &all) {
                    all.removeIf([&](const Board &one) { return one.name == board; });
                    return Result<void>();
                });
            });
    question->open();
}

} // namespace batchscope
