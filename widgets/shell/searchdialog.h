#pragma once

#include "models/analysis/search.h"

#include <QDialog>
#include <QFutureWatcher>
#include <QPointer>

class QLineEdit;

namespace batchscope {

class TwoLineList;

/// One box that finds anything in the cluster, and any page or action. It deletes itself when it is closed.
class SearchDialog : public QDialog
{
    Q_OBJECT

public:
    /// The hits may come in several results, the quickest first.
    using Search = std::function<QFuture<std::vector<SearchHit>>(const QStringList &words)>;

    /// A page or an action.
    struct Command {
        QAction *action = nullptr;
        QString kind;
    };

    /// `caveat` says what the search leaves out, if anything.
    SearchDialog(Search search, std::vector<Command> commands, const QString &caveat, QWidget *parent);

private:
    struct Entry {
        SearchHit hit;
        QPointer<QAction> action; ///< Null for a hit in the cluster.
    };

    QStringList words() const;
    void showHits();
    void choose();

    Search m_search;
    std::vector<Command> m_commands;
    std::vector<Entry> m_entries;
    QLineEdit *m_field;
    TwoLineList *m_list;
    QFutureWatcher<std::vector<SearchHit>> m_hits;
    bool m_isOutdated = false; ///< The entries belong to an earlier text of the field.
    /// Enter was pressed while the entries were outdated or still missing, so the first new entry will be
    /// chosen.
    bool m_choosesFirst = false;
};

} // namespace batchscope
