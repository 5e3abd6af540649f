#include "models/cluster/resourcelist.h"

#include "models/support/json.h"

#include <algorithm>
#include <array>

namespace batchscope {

namespace {

using namespace std::string_view_literals;

constexpr std::array gpuResources{"nvidia.com/gpu"sv,       "amd.com/gpu"sv,     "google.com/tpu"sv,
                                  "huawei.com/Ascend910"sv, "habana.ai/gaudi"sv, "aws.amazon.com/neuron"sv,
                                  "gpu.intel.com/i915"sv,   "gpu.intel.com/xe"sv};

/// AMD's device plugin can name a resource after its partition mode, as in amd.com/cpx_nps4.
bool isAmdPartition(std::string_view name)
{
    return name.starts_with("amd.com/") && name.find("px_nps") != std::string_view::npos;
}

bool isDevicePart(std::string_view name)
{
    return isAmdPartition(name) || name.starts_with("nvidia.com/mig-") || name == "nvidia.com/gpu.shared" ||
           name == "aws.amazon.com/neuroncore" || name == "volcano.sh/vgpu-number";
}

} // namespace

bool isGpuResource(std::string_view name)
{
    return std::ranges::find(gpuResources, name) != gpuResources.end() || name.starts_with("amd.com/spx_nps");
}

ResourceName::ResourceName(std::string_view text)
{
    // Reuse the static names, which saves memory, since nearly every container requests CPU and memory.
    if (text == "cpu")
        *this = cpu();
    else if (text == "memory")
        *this = memory();
    else if (text == "pods")
        *this = podSlots();
    else if (isGpuResource(text))
        *this = {fromUtf8(text), ResourceKind::WholeGpu};
    else
        *this = {fromUtf8(text), isDevicePart(text) ? ResourceKind::DevicePart : ResourceKind::Other};
}

const ResourceName &ResourceName::cpu()
{
    static const ResourceName name(u"cpu"_s, ResourceKind::Cpu);
    return name;
}

const ResourceName &ResourceName::memory()
{
    static const ResourceName name(u"memory"_s, ResourceKind::Memory);
    return name;
}

const ResourceName &ResourceName::podSlots()
{
    static const ResourceName name(u"pods"_s, ResourceKind::PodSlots);
    return name;
}

const ResourceName &ResourceName::nvidiaGpu()
{
    static const ResourceName name(u"nvidia.com/gpu"_s, ResourceKind::WholeGpu);
    return name;
}

const ResourceName &ResourceName::anyGpu()
{
    // No real resource can have a space in its name.
    static const ResourceName name(u"any GPU"_s, ResourceKind::WholeGpu);
    return name;
}

ResourceName ResourceName::ofDeviceClass(const QString &name, ResourceKind kind)
{
    ResourceName deviceClass(name, kind);
    deviceClass.m_isDeviceClass = true;
    return deviceClass;
}

bool ResourceName::isInBytes() const
{
    return m_kind == ResourceKind::Memory || m_text == u"ephemeral-storage" ||
           m_text.startsWith(u"hugepages-");
}

bool ResourceList::lists(const ResourceName &name) const
{
    return std::ranges::find(m_entries, name, &Entry::name) != m_entries.end();
}

Quantity ResourceList::operator[](const ResourceName &name) const
{
    if (name == ResourceName::anyGpu())
        return gpus();
    const auto found = std::ranges::find(m_entries, name, &Entry::name);
    return found == m_entries.end() ? Quantity() : found->amount;
}

Quantity ResourceList::sumOf(ResourceKind kind) const
{
    Quantity sum;
    for (const Entry &entry : m_entries) {
        if (entry.name.kind() == kind)
            sum += entry.amount;
    }
    return sum;
}

Quantity &ResourceList::slotOf(const ResourceName &name)
{
    qsizetype index = 0;
    while (index < m_entries.size() && m_entries.at(index).name.text() < name.text())
        ++index;
    if (index == m_entries.size() || m_entries.at(index).name != name)
        m_entries.insert(index, {name, {}});
    return m_entries[index].amount;
}

void ResourceList::overlay(const ResourceList &other)
{
    for (const auto &[name, amount] : other)
        set(name, amount);
}

ResourceList ResourceList::times(qint64 count) const
{
    ResourceList product = *this;
    if (count == 1)
        return product;
    for (Entry &entry : product.m_entries)
        entry.amount = entry.amount.times(count);
    return product;
}

void ResourceList::raiseTo(const ResourceList &other)
{
    for (const auto &[name, amount] : other) {
        Quantity &own = slotOf(name);
        own = std::max(own, amount);
    }
}

ResourceList &ResourceList::operator+=(const ResourceList &other)
{
    if (isEmpty())
        return *this = other;
    for (const auto &[name, amount] : other)
        slotOf(name) += amount;
    return *this;
}

ResourceList &ResourceList::operator-=(const ResourceList &other)
{
    for (const auto &[name, amount] : other)
        slotOf(name) -= amount;
    return *this;
}

} // namespace batchscope
