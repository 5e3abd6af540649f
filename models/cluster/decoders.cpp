#include "models/cluster/decoders.h"

#include "models/metrics/storeaddress.h"

namespace batchscope {
namespace {

QByteArray bytesOf(const JsonValue &value)
{
    const std::string_view text = value.text();
    return {text.data(), qsizetype(text.size())};
}

bool areEqual(const JobSize &one, const JobSize &other)
{
    const auto areSetsEqual = [](const PodSet &set, const PodSet &like) {
        return std::tie(set.count, set.requests, set.placement, set.name) ==
                   std::tie(like.count, like.requests, like.placement, like.name) &&
               areAlike(set.wishes.get(), like.wishes.get());
    };
    return one.gpus == other.gpus && one.requests == other.requests &&
           std::ranges::equal(one.demand, other.demand, areSetsEqual);
}

} // namespace

Uid uidOf(const JsonValue &object)
{
    const JsonValue metadata = object["metadata"];
    if (metadata["name"].text().empty())
        return {};
    const Uid uid = bytesOf(metadata["uid"]);
    return uid.isEmpty() ? Uid(bytesOf(metadata["namespace"]) + '/' + bytesOf(metadata["name"])) : uid;
}

Decoder::Decoder(const Catalogue &catalogue, std::vector<const MarkReader *> markReaders,
                 std::vector<TargetRule> targetRules, LogPatterns patterns, const QStringList &ownerKeys)
    : m_catalogue(catalogue),
      m_markReaders(std::move(markReaders)),
      m_targetRules(std::move(targetRules)),
      m_logPatterns(std::move(patterns))
{
    std::ranges::transform(ownerKeys, std::back_inserter(m_ownerKeys), &QString::toStdString);
    for (const Framework &framework : catalogue.frameworks()) {
        if (!framework.podLabel.empty())
            m_labellingKinds.push_back(&framework);
    }
}

QString Decoder::shared(const QString &text)
{
    // Bound the set, since new names keep arriving for as long as the window is open.
    constexpr qsizetype mostTexts = 50'000;
    if (m_texts.size() > mostTexts)
        m_texts.clear();
    return *m_texts.insert(text);
}

std::shared_ptr<const Placement> Decoder::shared(const Placement &placement)
{
    // Neighbours in a list are mostly alike, and comparing them costs less than making a key.
    if (m_lastPlacement && *m_lastPlacement == placement)
        return m_lastPlacement;
    constexpr qsizetype mostPlacements = 5000;
    if (m_placements.size() > mostPlacements)
        m_placements.clear();
    std::shared_ptr<const Placement> &known = m_placements[placement.key()];
    if (!known)
        known = std::make_shared<const Placement>(placement);
    m_lastPlacement = known;
    return known;
}

ResourceList Decoder::shared(const ResourceList &requests)
{
    constexpr qsizetype mostLists = 5000;
    if (m_requests.size() > mostLists)
        m_requests.clear();
    return *m_requests.insert(requests);
}

QuotaUse Decoder::shared(const QuotaUse &use)
{
    constexpr qsizetype mostUses = 5000;
    if (m_uses.size() > mostUses)
        m_uses.clear();
    QuotaUse &known = m_uses[{use.keys(), use.values()}];
    if (known.isEmpty())
        known = use;
    return known;
}

Apart<JobSize> Decoder::shared(JobSize size, bool hasEnded)
{
    if (size.requests)
        size.requests = shared(*size.requests);
    if (hasEnded && !hasWishes(size.demand))
        size.demand.clear();
    for (PodSet &set : size.demand) {
        set.requests = shared(set.requests);
        set.placement = shared(*set.placement);
        set.name = shared(set.name);
    }
    size.demand.shrink_to_fit();

    constexpr qsizetype mostSizes = 5000;
    if (m_sizes.size() > mostSizes)
        m_sizes.clear();
    size_t hash = qHash(size.requests.value_or(ResourceList()));
    for (const PodSet &set : size.demand)
        hash = qHashMulti(hash, set.count, set.placement.get(), set.name);
    Apart<JobSize> &known = m_sizes[hash];
    if (!areEqual(*known, size))
        known = std::move(size);
    return known;
}

QString Decoder::describingLabels(const JsonValue &metadata)
{
    std::string lines;
    for (const JsonValue &label : metadata["labels"].members()) {
        if (!isIdentifyingLabel(label.key()))
            lines.append(label.key()).append("=").append(label.text()).append("\n");
    }
    return shared(fromUtf8(lines));
}

QString Decoder::submitterIn(const JsonValue &metadata)
{
    auto best = m_ownerKeys.cend();
    std::string_view value;
    // An annotation wins over the label of the same key, whose value may be escaped or cut short.
    for (const char *part : {"annotations", "labels"}) {
        for (const JsonValue &entry : metadata[part].members()) {
            const auto key = std::find(m_ownerKeys.cbegin(), best, entry.key());
            if (key != best && entry.text().find_first_not_of(" \t\r\n") != std::string_view::npos) {
                best = key;
                value = entry.text();
            }
        }
    }
    // Cut the value short, since an annotation can be very long.
    constexpr qsizetype longestName = 253;
    return value.empty() ? QString() : shared(fromUtf8(value).simplified().left(longestName));
}

std::optional<Timestamp> Decoder::believableStart(std::optional<Timestamp> start,
                                                  std::optional<Timestamp> created)
{
    return start && created && *created - *start > std::chrono::years(1) ? created : start;
}

JsonValue Decoder::identify(const JsonValue &object, Identity &identity)
{
    identity.uid = uidOf(object);
    identity.namespaceName = shared(object["metadata"]["namespace"]);
    identity.name = object["metadata"]["name"].string();
    const JsonValue checked = object.reportingTo(&identity.problem);
    identity.created = checked["metadata"]["creationTimestamp"].time();
    return checked;
}

Owner Decoder::ownerOf(const JsonValue &metadata) const
{
    Owner owner;
    for (const JsonValue &reference : metadata["ownerReferences"].items()) {
        const Owner one{bytesOf(reference["uid"]),
                        m_catalogue.findKind(reference["apiVersion"].text(), reference["kind"].text())};
        if (reference["controller"].boolean() == true)
            return one;
        if (one.framework && owner.uid.isEmpty())
            owner = one;
    }
    return owner;
}

RuntimeRecord Decoder::runtime(const JsonValue &object)
{
    RuntimeRecord record;
    record.runtime = TrainingRuntime::read(identify(object, record));
    return record;
}

NamespaceRecord Decoder::namespaceLabels(const JsonValue &object)
{
    NamespaceRecord record;
    record.labels = readLabels(identify(object, record)["metadata"]["labels"]);
    return record;
}

PriorityClassRecord Decoder::priorityClass(const JsonValue &object)
{
    PriorityClassRecord record;
    const JsonValue checked = identify(object, record);
    record.value = checked["value"].integer().value_or(0);
    record.isDefault = checked["globalDefault"].boolean() == true;
    return record;
}

ServiceRecord Decoder::service(const JsonValue &object)
{
    ServiceRecord record;
    record.owner = ownerOf(identify(object, record)["metadata"]);
    // Skip the Services that jobs own. They are many, and none of them is a metrics store.
    if (!record.owner.framework || record.owner.framework->onlyWhenManaged)
        record.storeAddress = storeAddressOf(object);
    return record;
}

} // namespace batchscope
