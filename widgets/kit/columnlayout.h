#pragma once

#include "models/items/tablemodel.h"

#include <QObject>

class QTableView;

namespace batchscope {

class PlainHeader;

/// Gives a table's columns their widths, by their text and the room, and leaves out those that can give way.
/// What the operator has chosen for a column holds.
class ColumnLayout : public QObject
{
    Q_OBJECT

public:
    /// It gives the view its header. `nameColumn` is served first.
    ColumnLayout(QTableView &view, const TableModel &model, int nameColumn);

    /// For a column that has nothing to say of the present data.
    void setApplies(int column, bool applies);
    bool applies(int column) const { return m_columns.at(size_t(column)).applies; }

    struct Choice {
        std::optional<int> width;
        std::optional<bool> isShown;
    };
    const Choice &choiceFor(int column) const { return m_columns.at(size_t(column)).choice; }
    void choose(int column, const Choice &choice);
    void forgetChoices();

    void fit();

private:
    struct State {
        Choice choice;
        bool applies = true;
        /// These only grow, so that the columns hold still as rows come and go.
        int textWidth = 0;
        int markWidth = 0;
    };

    void measure();

    QTableView &m_view;
    const TableModel &m_model;
    PlainHeader *m_header;
    int m_nameColumn;
    std::vector<State> m_columns;
    bool m_isFitting = false;
};

} // namespace batchscope
