#include "models/admission/amounts.h"

#include "models/support/format.h"

namespace batchscope {
namespace {

/// Whether the resource is called simply "GPUs". Every other vendor's device goes by the name of its
/// resource, so that two kinds of device are never confused.
bool isPlainGpu(const ResourceName &resource)
{
    return resource.text() == u"nvidia.com/gpu" || resource == ResourceName::anyGpu();
}

QString nameOfResource(const ResourceName &resource)
{
    if (isPlainGpu(resource))
        return tr("GPUs");
    return resource == ResourceName::cpu() ? tr("cores") : plainLine(resource.text());
}

} // namespace

QString formatAmount(const ResourceName &resource, Quantity amount)
{
    if (resource.isInBytes())
        return formatBytes(amount.roundedToUnits());
    // Two amounts of cores may differ only in their thousandths.
    const double number = amount.roundedToMillis();
    return numberLocale().toString(number, 'f', QLocale::FloatingPointShortest);
}

QString describeAmount(const ResourceName &resource, Quantity amount)
{
    const QString number = formatAmount(resource, amount);
    if (resource.isInBytes())
        return tr("%1 of %2").arg(number, nameOfResource(resource));
    if (resource.isDeviceClass()) {
        const qint64 count = amount.units();
        const QString devices = amount != Quantity::fromUnits(count) ? tr("%1 GPUs").arg(number)
                                : resource.isWholeGpu()              ? countOf(count, "GPU", "GPUs")
                                                                     : countOf(count, "device", "devices");
        return tr("%1 of the class %2").arg(devices, plainLine(resource.text()));
    }
    if (amount == Quantity::fromUnits(1) && isPlainGpu(resource))
        return tr("1 GPU");
    if (amount == Quantity::fromUnits(1) && resource == ResourceName::cpu())
        return tr("1 core");
    if (amount == Quantity::fromUnits(1) && resource == ResourceName::podSlots())
        return tr("1 pod");
    return number + u' ' + nameOfResource(resource);
}

QString describeRequests(const ResourceList &requests)
{
    QStringList parts;
    for (const ResourceKind kind : {ResourceKind::WholeGpu, ResourceKind::DevicePart, ResourceKind::Cpu,
                                    ResourceKind::Memory, ResourceKind::Other}) {
        for (const auto &[name, amount] : requests) {
            if (name.kind() == kind && amount > Quantity())
                parts.append(describeAmount(name, amount));
        }
    }
    return parts.isEmpty() ? tr("no resources") : parts.join(u", ");
}

QString asManifestQuantity(const ResourceName &resource, Quantity amount)
{
    qint64 units = amount.units();
    if (Quantity::fromUnits(units) != amount)
        return QString::number(amount.millis()) + u'm';
    constexpr qint64 step = 1024;
    QString suffix;
    for (const char16_t prefix : {u'K', u'M', u'G', u'T', u'P'}) {
        if (!resource.isInBytes() || units == 0 || units % step != 0)
            break;
        units /= step;
        suffix = QString(QChar(prefix)) + u'i';
    }
    return QString::number(units) + suffix;
}

} // namespace batchscope
