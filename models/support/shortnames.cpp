#include "models/support/shortnames.h"

#include "models/support/text.h"

#include <algorithm>

namespace batchscope {

namespace {

/// A range of positions in a name, which excludes `to`. The default range is empty.
struct Difference {
    qsizetype from = std::numeric_limits<qsizetype>::max();
    qsizetype to = 0;
};

/// The range in which `name` differs from the other names that also begin with `start` and end with `end`.
Difference differenceOf(const QString &name, QStringView start, QStringView end, const QStringList &others)
{
    Difference part;
    for (const QString &other : others) {
        if (!other.endsWith(end) || !other.startsWith(start) || other == name)
            continue;
        const qsizetype from = std::ranges::mismatch(name, other).in1 - name.begin();
        const qsizetype to =
            name.rend() - std::mismatch(name.rbegin(), name.rend(), other.rbegin(), other.rend()).first;
        part = {std::min({part.from, from, name.size() - 1}),
                std::max({part.to, to, std::min(from + 1, name.size())})};
    }
    return part;
}

} // namespace

QString cutTo(const QString &text, qsizetype width, const QStringList &others)
{
    if (text.size() <= width || width < 1)
        return text;
    if (!endsInName(text))
        return text.first(width - 1) + u'…';
    const QString start = text.first(width - width / 2 - 1);
    const QString end = text.last(width / 2);
    auto [from, to] = differenceOf(text, start, end, others);
    if (from >= to || width < 4)
        return start + u'…' + end;

    // Widen the range to whole words and numbers, which are easier to recognise.
    const qsizetype room = width - 2;
    while (from > 0 && text[from - 1].isLetterOrNumber() && to - from < room)
        --from;
    while (to < text.size() && text[to].isLetterOrNumber() && to - from < room)
        ++to;
    const QString part = text.sliced(from, std::min(to - from, room));
    const qsizetype spare = room - part.size();
    return text.first(std::min(spare / 2, from)) + u'…' + part + u'…' +
           text.last(std::min(spare - spare / 2, text.size() - to));
}

} // namespace batchscope
