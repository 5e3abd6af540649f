#pragma once

#include "models/session/session.h"

class QWidget;
namespace batchscope {

class BoardsPage;

/// Changes the open context's boards, and keeps their page in step with the settings.
class BoardActions : public QObject
{
    Q_OBJECT

public:
    BoardActions(Session &session, BoardsPage &page, QWidget *window);

    /// Asks for the chart's title and board.
    void pin(const Pin &pin);

signals:
    void finished(const batchscope::Result<QString> &outcome);

private:
    using Edit = std::function<Result<void>(QList<Board> &)>;

    QList<Board> boards() const;
    /// Applies `edit` to the context's boards as they are saved at this moment, and then shows the board
    /// `toShow`. Returns whether the edit was saved. Emits `finished` with any error.
    bool change(const QString &context, const QString &toShow, const Edit &edit);
    void askForPin(const Pin &pin, const QString &board,
                   const std::function<void(const Pin &, const QString &)> &onSaved);
    void edit(const QString &board, qsizetype index);
    /// Asks for a new name for `board`. If `board` is empty, creates a board with the entered name.
    void askForName(const QString &board);
    void askToDelete(const QString &board);
    void rearrange(const Board &before, const Board &after);

    Session &m_session;
    BoardsPage &m_page;
    QWidget *m_window;
    FileWatch m_settingsFile;
};

} // namespace batchscope
