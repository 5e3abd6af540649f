#pragma once

#include "models/cluster/queuerecords.h"
#include "models/cluster/records.h"
#include "models/support/settings.h"

#include <QHash>
#include <QSet>

namespace batchscope {

/// The object's UID, or "namespace/name" if it has no UID. Empty if the object has no name.
Uid uidOf(const JsonValue &object);

/// Reads the labels and annotations that a scheduler wants on jobs and pods.
class MarkReader
{
public:
    virtual ~MarkReader() = default;

    /// The prefixes of the annotations that `readMarks` needs. Other annotations may be skipped while an
    /// object is read.
    virtual std::vector<std::string_view> annotationPrefixes() const { return {}; }
    virtual void readMarks(const JsonValue & /*object*/, JobRecord & /*job*/) const {}
    virtual void readMarks(const JsonValue & /*object*/, PodRecord & /*pod*/) const {}
};

/// Turns objects into records. A field of the wrong type reads as unknown, and sets the record's `problem`.
class Decoder
{
public:
    /// `targetRules` say which pods serve a /metrics page.
    Decoder(const Catalogue &catalogue, std::vector<const MarkReader *> markReaders,
            std::vector<TargetRule> targetRules = {}, LogPatterns patterns = LogPatterns::builtIn(),
            const QStringList &ownerKeys = usualOwnerKeys());

    const LogPatterns &logPatterns() const { return m_logPatterns; }

    /// One decoder serves every kind of job; the framework says where to look.
    JobRecord job(const JsonValue &object, const Framework &framework);
    PodRecord pod(const JsonValue &object);
    NodeRecord node(const JsonValue &object);

    RuntimeRecord runtime(const JsonValue &object);
    NamespaceRecord namespaceLabels(const JsonValue &object);
    PriorityClassRecord priorityClass(const JsonValue &object);

    ServiceRecord service(const JsonValue &object);

    // Schedulers build their own decoders from the functions below.

    /// Fills in `identity`. Returns a view of the object that reports each malformed field to
    /// `identity.problem`.
    JsonValue identify(const JsonValue &object, Identity &identity);
    Owner ownerOf(const JsonValue &metadata) const;
    /// Each overload returns an equal value that shares its memory with earlier ones. Use it for what many
    /// records repeat, such as a namespace.
    QString shared(const QString &text);
    QString shared(const JsonValue &value) { return shared(value.string()); }
    std::shared_ptr<const Placement> shared(const Placement &placement);
    ResourceList shared(const ResourceList &requests);
    QuotaUse shared(const QuotaUse &use);
    Apart<JobSize> shared(JobSize size, bool hasEnded);

private:
    /// The object's labels, one "key=value" on each line. Labels that only identify the object are left out,
    /// so that many records can share one text.
    QString describingLabels(const JsonValue &metadata);
    /// The value of the first of the owner keys that the object has. Empty if it has none.
    QString submitterIn(const JsonValue &metadata);
    PodLineage lineageOf(const JsonValue &metadata);
    /// Returns `start`, or `created` if `start` is more than a year earlier. A node with a wrong clock dates
    /// a start in 1970, but an object that was restored from a backup really did start before its creation.
    static std::optional<Timestamp> believableStart(std::optional<Timestamp> start,
                                                    std::optional<Timestamp> created);

    const Catalogue &m_catalogue;
    std::vector<const MarkReader *> m_markReaders;
    std::vector<TargetRule> m_targetRules;
    LogPatterns m_logPatterns;
    std::vector<const Framework *> m_labellingKinds;
    std::vector<std::string> m_ownerKeys;
    QSet<QString> m_texts;
    QSet<ResourceList> m_requests;
    QHash<std::pair<QStringList, QList<ResourceList>>, QuotaUse> m_uses;
    /// Keyed by a hash of the size. A new size replaces a different one that has the same hash.
    QHash<size_t, Apart<JobSize>> m_sizes;
    std::shared_ptr<const Placement> m_lastPlacement;
    Apart<PodLineage> m_lastLineage;
    Apart<PodRarities> m_lastRarities;
    QHash<QString, std::shared_ptr<const Placement>> m_placements;
};

} // namespace batchscope
