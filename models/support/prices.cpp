#include "models/support/prices.h"

#include "models/support/format.h"
#include "models/support/text.h"

namespace batchscope {

std::optional<double> Prices::of(const QString &model) const
{
    const auto found = gpuHour.constFind(gpuHour.contains(model) ? model : QString(anyModel));
    return found == gpuHour.cend() ? std::nullopt : std::optional(*found);
}

std::optional<double> Prices::ofUnrecordedModel() const
{
    const std::optional<double> usual = of(anyModel);
    return std::ranges::all_of(gpuHour, [usual](double price) { return price == usual; }) ? usual
                                                                                          : std::nullopt;
}

QString Prices::toText() const
{
    QStringList entries;
    for (const auto &[model, price] : gpuHour.asKeyValueRange())
        entries.append(model + u'=' + QString::number(price, 'f', QLocale::FloatingPointShortest));
    return entries.join(u", ");
}

Result<QMap<QString, double>> Prices::parse(const QString &text)
{
    QMap<QString, double> prices;
    for (const QString &entry : text.split(u',')) {
        if (entry.trimmed().isEmpty())
            continue;
        bool isNumber = false;
        const QString model = entry.section(u'=', 0, 0).trimmed();
        const double price = entry.section(u'=', 1).toDouble(&isNumber);
        const bool isInRange = price >= 0 && price <= highest;
        if (model.isEmpty() || !isNumber || !isInRange)
            return fail(tr("\"%1\" is not a price. Write a GPU model or *, then = and a number with a "
                           "decimal point, as in *=2.5.")
                            .arg(plainLine(entry.trimmed(), 80)));
        prices.insert(model, price);
    }
    return prices;
}

QString Prices::format(std::optional<double> cost) const
{
    if (!cost)
        return unknownMark();
    const int decimals = *cost > 0 && *cost < 100 ? 2 : 0;
    return QString(numberLocale().toString(*cost, 'f', decimals) + u' ' + plainLine(currency, 12)).trimmed();
}

} // namespace batchscope
