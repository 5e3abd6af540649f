#pragma once

#include "models/cluster/records.h"

#include <QHash>
#include <QSet>

namespace batchscope {

/// Empty if the object has no name.
Uid uidOf(const JsonValue &object);

/// Turns objects into records. A field of the wrong type reads as unknown, and sets the record's `problem`.
class Decoder
{
public:
    /// `targetRules` say which pods serve a /metrics page.
    explicit Decoder(const Catalogue &catalogue, std::vector<TargetRule> targetRules = {});

    /// One decoder serves every kind of job; the framework says where to look.
    JobRecord job(const JsonValue &object, const Framework &framework);
    PodRecord pod(const JsonValue &object);
    NodeRecord node(const JsonValue &object);
    DeviceSliceRecord deviceSlice(const JsonValue &object);
    WorkloadRecord workload(const JsonValue &object);
    OwnedRecord owned(const JsonValue &object);
    PodGroupRecord podGroup(const JsonValue &object);
    /// A LocalQueue, ClusterQueue or Cohort.
    QueueRecord kueueQueue(const JsonValue &object);
    QueueRecord volcanoQueue(const JsonValue &object);
    FlavorRecord flavor(const JsonValue &object);

private:
    /// Fills in the identity, and returns the object with its problems going there.
    JsonValue identify(const JsonValue &object, Identity &identity);
    std::vector<PodSet> podSetsOf(const JsonValue &object, const Framework &framework) const;
    Owner ownerOf(const JsonValue &metadata) const;
    /// For text that many records repeat, such as a namespace.
    QString shared(const QString &text);
    QString shared(const JsonValue &value) { return shared(value.string()); }
    std::shared_ptr<const Placement> shared(Placement placement);

    const Catalogue &m_catalogue;
    std::vector<TargetRule> m_targetRules;
    std::vector<std::string> m_podLabels;
    QSet<QString> m_texts;
    PodLineage m_lastLineage;
    QHash<QString, std::shared_ptr<const Placement>> m_placements;
};

} // namespace batchscope
