#pragma once

#include "widgets/kit/rowsview.h"
#include "widgets/pages/page.h"

#include <algorithm>

class QHBoxLayout;
class QLabel;
class QLineEdit;
class QSplitter;
class QStackedWidget;
class QVBoxLayout;

namespace batchscope {

class DetailCard;

/// A page with one table, under a filter and a count of rows. Above these it may have a pane, such as a chart
/// or the chosen row's detail. The operator can drag the border between the pane and the table.
class TablePage : public Page
{
    Q_OBJECT

public:
    void narrowTo(const Drilldown &drilldown) override;
    Drilldown place() const override;
    void find() override;

protected:
    /// `blank` gives the columns.
    TablePage(const QString &objectName, const Table &blank, const QString &filterHint, int nameColumn = 0);

    struct Summary {
        QString count;       ///< "212 jobs", with any caveat.
        QString whenEmpty;   ///< Why there are no rows at all.
        QString whenNoMatch; ///< What to add when the filter leaves none.
    };
    void showRows(Table table, Summary summary);
    /// Clears the rows, the filter and the selection.
    void clearRows();
    virtual RowFilter filter() const;

    virtual void applyFilter();
    void addControl(QWidget *control);
    /// Inserts the widget at the very top of the page.
    void addAbove(QWidget *widget);
    void addBelow(QWidget *widget);
    /// Adds a pane above the table. One pane is visible at a time, starting with the first that was added.
    void addPane(QWidget *pane);
    void showPane(QWidget *pane);
    /// Calls `showChosen` whenever the selection or the rows change. Closing the card clears the selection.
    void connectDetail(const DetailCard &card, const std::function<void()> &showChosen);
    /// Shows or hides the table, together with its filter bar.
    void setTableShown(bool isShown);
    void showEvent(QShowEvent *event) override;
    RowsView &view() const { return *m_view; }

    /// Returns the element of `rows` whose key, by `uidOf`, is that of the selected row. Null if there is
    /// none.
    template <typename Rows, typename UidOf>
    const typename Rows::value_type *chosenAmong(const Rows &rows, UidOf uidOf) const
    {
        const QByteArray key = m_view->chosenKey();
        const auto found = key.isEmpty() ? rows.end() : std::ranges::find(rows, key, uidOf);
        return found == rows.end() ? nullptr : &*found;
    }
    /// Returns the text for an empty table: that the source is loading, or why it cannot be read, or else
    /// `whenRead`.
    static QString explainEmpty(const Source &source, const QString &whenRead);
    /// Returns a text such as "212 jobs", with any caveat. Empty if no job can be read.
    static QString countJobs(qint64 count, const JobSums &sums);

private:
    void updateSummary();

    Summary m_summary;
    size_t m_rowCount = 0; ///< The number of rows before filtering.
    RowsView *m_view;
    QLineEdit *m_search;
    QLabel *m_count;
    QHBoxLayout *m_controls;
    QVBoxLayout *m_layout;
    QSplitter *m_splitter;
    QStackedWidget *m_panes;
    QWidget *m_tableWithBar;
    bool m_isDivided = false;
    bool m_isRefiltered = false;
    QByteArray m_keyBeforeRefresh;
};

} // namespace batchscope
