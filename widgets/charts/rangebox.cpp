#include "widgets/charts/rangebox.h"

#include "models/support/format.h"
#include "widgets/kit/controls.h"

#include <QComboBox>

namespace batchscope {

QComboBox *makeRangeBox(Timeline &timeline)
{
    static constexpr std::array<Duration, 6> lengths{15min, 1h, 6h, 24h, 7 * 24h, 30 * 24h};
    QComboBox *box = makeComboBox(u"timeRange"_s, tr("Time range"));
    box->addItems({tr("Last 15 min"), tr("Last 1 h"), tr("Last 6 h"), tr("Last 24 h"), tr("Last 7 days"),
                   tr("Last 30 days")});
    box->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    const auto show = [box, &timeline] {
        box->removeItem(int(lengths.size()));
        if (const std::optional<TimeRange> &zoom = timeline.zoom())
            box->addItem(
                tr("%1 from %2")
                    .arg(formatAge(zoom->to - zoom->from), toDateTime(zoom->from).toString(u"d MMM HH:mm")));
        box->setCurrentIndex(timeline.zoom()
                                 ? box->count() - 1
                                 : int(std::ranges::find(lengths, timeline.length()) - lengths.begin()));
    };
    show();
    QObject::connect(&timeline, &Timeline::rangeChanged, box, show);
    QObject::connect(box, &QComboBox::activated, &timeline, [&timeline](int index) {
        if (size_t(index) < lengths.size())
            timeline.setLength(lengths.at(size_t(index)));
    });
    return box;
}

} // namespace batchscope
