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

/// A page that is one table, under a filter and a count. Above that it may have a pane, such as a chart or
/// the chosen row's detail, and the operator moves the border between the two.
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
    /// Drops the filter and the selection too.
    void clearRows();
    virtual RowFilter filter() const;

    virtual void applyFilter();
    void addControl(QWidget *control);
    /// Above the pane.
    void addAbove(QWidget *widget);
    void addBelow(QWidget *widget);
    /// The first one is shown at first.
    void addPane(QWidget *pane);
    void showPane(QWidget *pane);
    /// With its filter.
    void setTableShown(bool isShown);
    void showEvent(QShowEvent *event) override;
    RowsView &view() const { return *m_view; }

    /// The selected row, among rows whose key `uidOf` gives.
    template <typename Rows, typename UidOf>
    const typename Rows::value_type *chosenAmong(const Rows &rows, UidOf uidOf) const
    {
        const QByteArray key = m_view->chosenKey();
        const auto found = key.isEmpty() ? rows.end() : std::ranges::find(rows, key, uidOf);
        return found == rows.end() ? nullptr : &*found;
    }
    /// What to say of a source that gave no rows.
    static QString explainEmpty(const Source &source, const QString &whenRead);
    /// Empty where no job can be read.
    static QString countJobs(qint64 count, const JobSums &sums);

private:
    void updateSummary();

    Summary m_summary;
    size_t m_rowCount = 0; ///< Before the filter.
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
