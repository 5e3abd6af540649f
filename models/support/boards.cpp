#include "models/support/boards.h"

#include "models/support/storedfile.h"

#include <QJsonObject>

#include <algorithm>

namespace batchscope {

namespace {

Pin readPin(const QJsonValue &pin)
{
    SeriesQuery query{
        .metric = pin[u"metric"].toString(),
        .mode = SeriesQuery::Mode(std::max(pinModeKeys().indexOf(pin[u"mode"].toString()), qsizetype(0))),
        .quantile = std::clamp(pin[u"quantile"].toDouble(SeriesQuery().quantile), 0.0, 1.0),
        .isHistogram = pin[u"histogram"].toBool(),
        .groupBy = toStringList(pin[u"groupBy"]),
        .expression = pin[u"query"].toString()};
    for (const QString &label : pin[u"filter"].toObject().keys())
        query.filter.insert(label, pin[u"filter"][label].toString());
    if (const qsizetype chosen = aggregationKeys().indexOf(pin[u"aggregation"].toString()); chosen >= 0)
        query.aggregation = Aggregation(chosen);
    return {pin[u"chart"].toString(), query, pin[u"title"].toString(), pin[u"unit"].toString(),
            pin[u"wide"].toBool()};
}

QList<Pin> readPins(const QJsonValue &list)
{
    QList<Pin> pins;
    for (const auto &pin : list.toArray())
        pins.append(readPin(pin));
    return pins;
}

/// Leaves out each field that has its default value, so that the file stays easy to edit.
QJsonObject writePin(const Pin &pin)
{
    const SeriesQuery &query = pin.query;
    QJsonObject filter;
    for (const auto &[label, value] : query.filter.asKeyValueRange())
        filter.insert(label, value);

    QJsonObject object;
    const auto put = [&object](QStringView key, bool isSet, const QJsonValue &value) {
        if (isSet)
            object.insert(key, value);
    };
    put(u"chart", !pin.chart.isEmpty(), pin.chart);
    put(u"title", !pin.title.isEmpty(), pin.title);
    put(u"unit", !pin.unit.isEmpty(), pin.unit);
    put(u"wide", pin.isWide, true);
    put(u"metric", !query.metric.isEmpty(), query.metric);
    put(u"query", !query.expression.isEmpty(), query.expression);
    put(u"mode", query.mode != SeriesQuery().mode, pinModeKeys().at(int(query.mode)));
    put(u"quantile", query.quantile != SeriesQuery().quantile, query.quantile);
    put(u"histogram", query.isHistogram, true);
    put(u"filter", !filter.isEmpty(), filter);
    put(u"groupBy", !query.groupBy.isEmpty(), QJsonArray::fromStringList(query.groupBy));
    if (query.aggregation)
        object.insert(u"aggregation", aggregationKeys().at(int(*query.aggregation)));
    return object;
}

} // namespace

const Board *findBoard(const QList<Board> &boards, const QString &name)
{
    const auto found = std::ranges::find(boards, name, &Board::name);
    return found == boards.end() ? nullptr : &*found;
}

QStringList pinnedMetrics(const QList<Board> &boards)
{
    QStringList metrics;
    for (const Board &board : boards) {
        for (const Pin &pin : board.pins)
            metrics.append(pin.query.metric);
    }
    metrics.removeAll(QString());
    metrics.removeDuplicates();
    return metrics;
}

QList<Board> readBoards(const QJsonValue &context)
{
    QList<Board> boards;
    // A board is identified by its name, so two entries with the same name are merged.
    const auto add = [&boards](const QString &given, const QList<Pin> &pins) {
        const QString name = given.isEmpty() ? u"Pinned"_s : given;
        const auto same = std::ranges::find(boards, name, &Board::name);
        (same == boards.end() ? boards.emplace_back(Board{name}) : *same).pins += pins;
    };
    if (const QList<Pin> loose = readPins(context[u"pins"]); !loose.isEmpty())
        add({}, loose);
    for (const QJsonValue board : context[u"boards"].toArray())
        add(board[u"name"].toString(), readPins(board[u"charts"]));
    return boards;
}

QJsonArray writeBoards(const QList<Board> &boards)
{
    QJsonArray list;
    for (const Board &board : boards) {
        QJsonArray charts;
        for (const Pin &pin : board.pins)
            charts.append(writePin(pin));
        list.append(QJsonObject{{u"name"_s, board.name}, {u"charts"_s, charts}});
    }
    return list;
}

const QStringList &pinModeKeys()
{
    static const QStringList keys{u"value"_s, u"increase"_s, u"rate"_s, u"quantile"_s};
    return keys;
}

const QStringList &aggregationKeys()
{
    static const QStringList keys{u"mean"_s, u"maximum"_s, u"minimum"_s, u"sum"_s, u"none"_s};
    return keys;
}

} // namespace batchscope
