#include "app/windowstate.h"

#include "models/support/storedfile.h"
#include "widgets/charts/picturestyle.h"
#include "widgets/kit/rowsview.h"

#include <QHeaderView>
#include <QJsonArray>
#include <QMainWindow>
#include <QScreen>

namespace batchscope {

namespace {

StoredFile stateFile()
{
    return {configFolder() + u"/window.json"_s, 1};
}

/// Columns are stored by their keys, so that a release can add columns. In the file, the key's field is
/// called "title".
QStringList keysOf(const RowsView &view)
{
    QStringList keys;
    for (const Column &column : view.table().columns)
        keys.append(column.key);
    return keys;
}

/// Puts the stored columns into their stored order. A column that the file does not know keeps its position.
void restoreOrder(QHeaderView &header, const QList<int> &stored)
{
    QList<int> order;
    order.reserve(header.count());
    for (qsizetype next = 0; order.size() < header.count();) {
        const int index = header.logicalIndex(int(order.size()));
        order.append(stored.contains(index) ? stored.at(next++) : index);
    }
    for (int place = 0; place < order.size(); ++place)
        header.moveSection(header.visualIndex(order.at(place)), place);
}

void restoreColumns(RowsView &view, const QJsonArray &columns)
{
    const QStringList keys = keysOf(view);
    QList<int> stored;
    for (const auto &entry : columns) {
        const QJsonObject column = entry.toObject();
        const auto index = int(keys.indexOf(column.value(u"title").toString()));
        if (index < 0 || stored.contains(index))
            continue;
        stored.append(index);
        constexpr int widest = 2000;
        const int width = std::min(column.value(u"width").toInt(), widest);
        view.columns().choose(
            index,
            {width > 0 ? std::optional(width) : std::nullopt,
             column.contains(u"shown") ? std::optional(column.value(u"shown").toBool()) : std::nullopt});
        if (column.contains(u"descending"))
            view.sortByColumn(index, column.value(u"descending").toBool() ? Qt::DescendingOrder
                                                                          : Qt::AscendingOrder);
    }
    restoreOrder(*view.horizontalHeader(), stored);
}

QJsonArray columnsOf(RowsView &view)
{
    const QStringList keys = keysOf(view);
    const QHeaderView &header = *view.horizontalHeader();
    QJsonArray columns;
    for (int place = 0; place < header.count(); ++place) {
        const int index = header.logicalIndex(place);
        QJsonObject column{{u"title"_s, keys.at(index)}};
        const auto &[width, isShown] = view.columns().choiceFor(index);
        if (width)
            column.insert(u"width", *width);
        if (isShown)
            column.insert(u"shown", *isShown);
        if (index == header.sortIndicatorSection())
            column.insert(u"descending", header.sortIndicatorOrder() == Qt::DescendingOrder);
        columns.append(column);
    }
    return columns;
}

void fitToScreen(QMainWindow &window)
{
    // Leave room for the title bar and the frame, which the window manager has not added yet.
    const QSize room = window.screen()->availableSize() - QSize(4, 40);
    if (window.windowState() == Qt::WindowNoState)
        window.resize(window.size().boundedTo(room));
}

} // namespace

void restoreWindowState(QMainWindow &window)
{
    const QJsonObject state = stateFile().read().value_or(QJsonObject());
    window.restoreGeometry(QByteArray::fromBase64(state.value(u"geometry").toString().toLatin1()));
    fitToScreen(window);
    const QJsonValue pictures = state.value(u"pictures");
    const QSize size(pictures[u"width"].toInt(), pictures[u"height"].toInt());
    PictureStyle::chosen() = {
        PictureStyle::sizes().contains(size) ? size : defaultExportSize,
        ThemeChoice(std::max(themeKeys().indexOf(pictures[u"theme"].toString()), qsizetype(0)))};
    for (RowsView *view : window.findChildren<RowsView *>())
        restoreColumns(*view, state.value(u"tables")[view->objectName()].toArray());
}

void saveWindowState(const QMainWindow &window)
{
    (void)stateFile().change([&](QJsonObject &state) {
        QJsonObject tables;
        for (RowsView *view : window.findChildren<RowsView *>())
            tables.insert(view->objectName(), columnsOf(*view));
        state.insert(u"geometry", QString::fromLatin1(window.saveGeometry().toBase64()));
        state.insert(u"tables", tables);
        const auto &[size, theme] = PictureStyle::chosen();
        state.insert(u"pictures", QJsonObject{{u"width"_s, size.width()},
                                              {u"height"_s, size.height()},
                                              {u"theme"_s, themeKeys().at(int(theme))}});
    });
}

} // namespace batchscope
