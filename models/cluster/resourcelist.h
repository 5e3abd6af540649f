#pragma once

#include "models/support/quantity.h"
#include "models/support/text.h"

#include <QList>

namespace batchscope {

enum class ResourceKind {
    Cpu,
    Memory,
    PodSlots,
    /// A count of accelerators, of any vendor.
    WholeGpu,
    /// A count of replicas, slices or cores of accelerators.
    DevicePart,
    Other
};

/// A name such as "cpu" or "nvidia.com/gpu".
class ResourceName
{
public:
    explicit ResourceName(std::string_view text);
    explicit ResourceName(const QString &text) : ResourceName(text.toStdString()) {}

    static const ResourceName &cpu();
    static const ResourceName &memory();
    static const ResourceName &podSlots();
    static const ResourceName &nvidiaGpu();
    /// Stands for the GPUs of every vendor, for a job that gives a number of GPUs but no resource name.
    static const ResourceName &anyGpu();
    /// Names devices that are claimed through DRA after their DeviceClass. The caller gives the kind, since a
    /// class's name does not tell it.
    static ResourceName ofDeviceClass(const QString &name, ResourceKind kind);

    const QString &text() const { return m_text; }
    ResourceKind kind() const { return m_kind; }
    bool isWholeGpu() const { return m_kind == ResourceKind::WholeGpu; }
    bool isDevice() const { return isWholeGpu() || m_kind == ResourceKind::DevicePart; }
    bool isDeviceClass() const { return m_isDeviceClass; }
    bool isInBytes() const;

    bool operator==(const ResourceName &other) const { return m_text == other.m_text; }

private:
    ResourceName(QString text, ResourceKind kind) : m_text(std::move(text)), m_kind(kind) {}

    QString m_text;
    ResourceKind m_kind = ResourceKind::Other;
    bool m_isDeviceClass = false;
};

/// Amounts of resources, sorted by the resources' names. Copies share their memory.
class ResourceList
{
public:
    struct Entry {
        ResourceName name;
        Quantity amount;

        bool operator==(const Entry &) const = default;
    };

    auto begin() const { return m_entries.begin(); }
    auto end() const { return m_entries.end(); }
    bool isEmpty() const { return m_entries.isEmpty(); }
    bool lists(const ResourceName &name) const;

    /// Zero for a resource that is not listed.
    Quantity operator[](const ResourceName &name) const;
    Quantity cpu() const { return sumOf(ResourceKind::Cpu); }
    Quantity memory() const { return sumOf(ResourceKind::Memory); }
    /// The whole accelerators of every vendor, added up.
    Quantity gpus() const { return sumOf(ResourceKind::WholeGpu); }
    /// Accelerators and their parts, added up as the scheduler counts them.
    Quantity devices() const { return gpus() + sumOf(ResourceKind::DevicePart); }

    void set(const ResourceName &name, Quantity amount) { slotOf(name) = amount; }
    void add(const ResourceName &name, Quantity amount) { slotOf(name) += amount; }
    /// Sets each resource that `other` lists to its amount there.
    void overlay(const ResourceList &other);
    ResourceList times(qint64 count) const;
    /// Raises each amount to that in `other`, where that is larger.
    void raiseTo(const ResourceList &other);
    ResourceList &operator+=(const ResourceList &other);
    ResourceList &operator-=(const ResourceList &other);
    friend ResourceList operator+(ResourceList left, const ResourceList &right) { return left += right; }

    bool operator==(const ResourceList &) const = default;
    friend size_t qHash(const ResourceList &list, size_t seed = 0)
    {
        for (const Entry &entry : list)
            seed = qHashMulti(seed, int(entry.name.kind()), entry.amount.approximately());
        return seed;
    }

private:
    Quantity sumOf(ResourceKind kind) const;
    Quantity &slotOf(const ResourceName &name);

    QList<Entry> m_entries;
};

/// Whether a resource is a count of whole accelerators.
bool isGpuResource(std::string_view name);

} // namespace batchscope
