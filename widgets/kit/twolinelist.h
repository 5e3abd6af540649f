#pragma once

#include "widgets/kit/theme.h"

#include <QListWidget>

namespace batchscope {

/// A short list whose rows have a title, a line of detail, and optionally a dot, a tag and a link.
class TwoLineList : public QListWidget
{
    Q_OBJECT

public:
    struct Row {
        QString title;
        QString detail;
        QString tag;
        std::optional<Tone> dot;
        std::optional<Drilldown> link; ///< A click or Enter follows it.
        QString subject;               ///< A name, on a line of its own above the detail.
    };

    TwoLineList();

    /// Replaces the rows. It reuses the existing items, so that the scroll position stays.
    void setRows(const std::vector<Row> &rows);

private:
    std::vector<std::optional<Drilldown>> m_links;
};

} // namespace batchscope
