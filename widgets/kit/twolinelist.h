#pragma once

#include "widgets/kit/theme.h"

#include <QListWidget>

namespace batchscope {

/// A short list whose rows have a title, a line of detail, and optionally a dot and a tag.
class TwoLineList : public QListWidget
{
    Q_OBJECT

public:
    struct Row {
        QString title;
        QString detail;
        QString tag;
        std::optional<Tone> dot;
    };

    TwoLineList();

    /// Reuses the items that are there, so that the scroll position stays.
    void setRows(const std::vector<Row> &rows);
};

} // namespace batchscope
