#pragma once

#include "models/items/tablemodel.h"

#include <QObject>

class QTableView;

namespace batchscope {

class PlainHeader;

/// Sets the widths of a table's columns from their text and the room, and hides optional columns that do not
/// fit. The operator's choice of a column's width or visibility takes precedence.
class ColumnLayout : public QObject
{
    Q_OBJECT

public:
    /// Installs a PlainHeader in the view. `nameColumn` gets spare room first.
    ColumnLayout(QTableView &view, const TableModel &model, int nameColumn);

    /// A column that does not apply to the present data is hidden, whatever the operator has chosen.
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
        /// The two widths only grow, so that the columns hold still as rows come and go. Clearing the model
        /// resets `textWidth`.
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
