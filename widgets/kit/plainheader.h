#pragma once

#include <QHeaderView>

namespace batchscope {

/// The space between a cell's edge and its text, in headers and rows alike.
constexpr int cellPadding = 10;

/// A header whose titles line up with their cells. The style's own header does not, because it keeps room for
/// a sort arrow on one side.
class PlainHeader : public QHeaderView
{
    Q_OBJECT

public:
    PlainHeader();

    /// Returns the width that the title needs. A title of several words is split over two lines.
    int widthOfTitle(const QString &title) const;

protected:
    bool viewportEvent(QEvent *event) override;
    void paintSection(QPainter *painter, const QRect &rect, int section) const override;
    QSize sectionSizeFromContents(int section) const override;
};

} // namespace batchscope
