#include "models/cluster/drarecords.h"

#include <algorithm>

namespace batchscope {

namespace {

template <typename Record>
void listUnder(QHash<QString, QList<const Record *>> &lists, const QString &key, const Record &record,
               int sign)
{
    QList<const Record *> &list = lists[key];
    if (sign < 0)
        list.removeOne(&record);
    else if (!list.endsWith(&record))
        list.append(&record);
    if (list.isEmpty())
        lists.remove(key);
}

} // namespace

const QString &Device::card() const
{
    if (!traits->address.isEmpty() || (cardUuid().isEmpty() && traits->type != DeviceType::WholeGpu))
        return traits->address;
    return cardUuid().isEmpty() ? name : cardUuid();
}

bool Device::matches(const DeviceSelection &selection) const
{
    if (selection.isContradictory || (!selection.driver.isEmpty() && selection.driver != traits->driver))
        return false;
    return std::all_of(
        selection.attributes.keyValueBegin(), selection.attributes.keyValueEnd(), [this](const auto &term) {
            const auto &[attribute, value] = term;
            if (const auto own = traits->attributes.constFind(attribute); own != traits->attributes.cend())
                return *own == value;
            return (attribute == traits->driver + u"/uuid"_s && value == literalOf(uuid)) ||
                   (attribute == traits->driver + u"/parentUUID"_s && value == literalOf(parentUuid));
        });
}

bool SliceIndex::isCurrent(const DeviceSliceRecord &slice) const
{
    return std::ranges::none_of(*byPool.constFind(slice.pool), [&](const DeviceSliceRecord *other) {
        return other->generation > slice.generation;
    });
}

bool SliceIndex::isPoolComplete(const DeviceSliceRecord &slice) const
{
    return std::ranges::count(*byPool.constFind(slice.pool), slice.generation,
                              &DeviceSliceRecord::generation) >= slice.slicesInPool;
}

const Device *SliceIndex::find(const QString &pool, const QString &name) const
{
    for (const DeviceSliceRecord *slice : byPool.value(pool)) {
        const auto found = std::ranges::find(slice->devices, name, &Device::name);
        if (found != slice->devices.end() && isCurrent(*slice))
            return &*found;
    }
    return nullptr;
}

void SliceIndex::count(const DeviceSliceRecord &slice, int sign)
{
    listUnder(byPool, slice.pool, slice, sign);
    if (!slice.node.isEmpty())
        listUnder(byNode, slice.node, slice, sign);
    for (const Device &device : slice.devices) {
        if (device.traits->type == DeviceType::GpuPart)
            partitions[slice.driver] += sign;
        if (device.node.isEmpty())
            withoutNode[slice.driver] += sign;
        else if (device.node != slice.node)
            listUnder(byNode, device.node, slice, sign);
    }
}

void ClaimIndex::count(const ClaimRecord &claim, int sign)
{
    NameIndex::count(claim, sign);
    for (const AllocatedDevice &device : claim.devices)
        listUnder(byPool, device.pool, claim, sign);
}

bool DeviceTaintRecord::taints(const DeviceSliceRecord &slice, const Device &published) const
{
    return repels && (driver.isEmpty() || driver == slice.driver) &&
           (device.isEmpty() || device == published.name) &&
           (pool.isEmpty() || pool == QStringView(slice.pool).sliced(slice.driver.size() + 1));
}

} // namespace batchscope
