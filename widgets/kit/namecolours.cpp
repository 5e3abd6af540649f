#include "widgets/kit/namecolours.h"

#include "widgets/kit/theme.h"

#include <QCryptographicHash>
#include <QSettings>
#include <QStandardPaths>

namespace batchscope {

namespace {

/// Hashes the name, so that the cache file holds no names from a cluster.
QString keyOfName(const QString &name)
{
    return QString::fromLatin1(
        QCryptographicHash::hash(name.toUtf8(), QCryptographicHash::Sha256).toHex().first(16));
}

int leastUsedColour(const QSettings &chosen, const QList<int> &taken)
{
    std::array<qsizetype, Theme::nameColours> uses{};
    const QStringList keys = chosen.childKeys();
    for (const QString &key : keys)
        ++uses.at(chosen.value(key).toUInt() % uses.size());
    for (const int index : taken) {
        if (index >= 0)
            uses.at(size_t(index)) += keys.size();
    }
    return int(std::ranges::min_element(uses) - uses.begin());
}

} // namespace

QList<int> nameColoursOf(const QString &kind, const QStringList &names)
{
    QSettings chosen(QStandardPaths::writableLocation(QStandardPaths::GenericCacheLocation) +
                         u"/batchscope/colours.ini"_s,
                     QSettings::IniFormat);
    chosen.beginGroup(keyOfName(kind));
    QList<int> colours;
    colours.reserve(names.size());
    for (const QString &name : names) {
        const int index = chosen.value(keyOfName(name), -1).toInt() % Theme::nameColours;
        colours.append(colours.contains(index) ? -1 : index);
    }
    for (qsizetype i = 0; i < names.size(); ++i) {
        if (colours[i] >= 0)
            continue;
        // Forget this kind's names once there are too many, because new pods and nodes appear without end.
        constexpr qsizetype mostNames = 1000;
        if (chosen.childKeys().size() > mostNames)
            chosen.remove(QString());
        colours[i] = leastUsedColour(chosen, colours);
        chosen.setValue(keyOfName(names[i]), colours[i]);
    }
    return colours;
}

} // namespace batchscope
