#include "models/cluster/devicewishes.h"

#include <algorithm>
#include <cmath>

namespace batchscope {

namespace {

std::optional<double> positiveNumberIn(QStringView text, double most)
{
    const double number = text.toDouble();
    return number > 0 && number <= most ? std::optional(number) : std::nullopt;
}

constexpr double mostMebibytes = 1e9;

/// HAMi and Volcano write "UUID,type,MiB,cores:" for each device, with a semicolon after each container.
void addAllottedParts(std::vector<CardPart> &parts, const JsonValue &annotations)
{
    for (const std::string_view key : {"hami.io/vgpu-devices-allocated", "volcano.sh/vgpu-ids-new"}) {
        for (const QString &device :
             annotations[key].string().replace(u';', u':').split(u':', Qt::SkipEmptyParts)) {
            const QStringList fields = device.split(u',');
            // A MIG instance has its place on the card in brackets.
            if (fields.size() > 2)
                parts.push_back({fields[0].section(u'[', 0, 0), positiveNumberIn(fields[2], mostMebibytes)});
        }
    }
}

void addGroupParts(std::vector<CardPart> &parts, const JsonValue &labels)
{
    for (const JsonValue &label : labels.members()) {
        const bool isGroup = label.key() == "runai-gpu-group" || label.key().starts_with("runai-gpu-group/");
        if (isGroup && std::ranges::count(parts, label.string(), &CardPart::card) == 0)
            parts.push_back({label.string()});
    }
}

} // namespace

DeviceWishes DeviceWishes::read(const JsonValue &pod)
{
    DeviceWishes wishes;
    for (const JsonValue &entry : pod["spec"]["resourceClaims"].items()) {
        ClaimUse &use = wishes.claims.emplace_back(
            ClaimUse{entry["resourceClaimName"].string(), entry["resourceClaimTemplateName"].string()});
        for (const JsonValue &made : pod["status"]["resourceClaimStatuses"].items()) {
            if (!use.isShared() && made["name"].text() == entry["name"].text())
                use.claim = made["resourceClaimName"].string();
        }
    }
    const JsonValue annotations = pod.reportingTo(nullptr)["metadata"]["annotations"];
    // kube-scheduler ignores these annotations, and gives such a pod no GPU.
    if (const std::string_view scheduler = pod["spec"]["schedulerName"].text();
        annotations.exists() && !scheduler.empty() && scheduler != "default-scheduler") {
        constexpr double mostCards = 1000;
        wishes.fraction = {
            positiveNumberIn(annotations["gpu-fraction"].string(), 1),
            positiveNumberIn(annotations["gpu-memory"].string(), mostMebibytes),
            int(positiveNumberIn(annotations["gpu-fraction-num-devices"].string(), mostCards).value_or(1))};
    }
    return wishes;
}

bool areAlike(const DeviceWishes *one, const DeviceWishes *other)
{
    const auto isLike = [](const ClaimUse &use, const ClaimUse &theirs) {
        return use.fromTemplate == theirs.fromTemplate &&
               (use.isShared() ? use.claim == theirs.claim : use.claim.isEmpty() == theirs.claim.isEmpty());
    };
    if (!one || !other)
        return one == other;
    return one->fraction == other->fraction && std::ranges::equal(one->claims, other->claims, isLike);
}

std::shared_ptr<const PodShares> PodShares::read(const JsonValue &pod)
{
    PodShares shares{DeviceWishes::read(pod)};
    const JsonValue metadata = pod["metadata"];
    const JsonValue labels = metadata["labels"];
    shares.isPlaceholder =
        metadata["namespace"].text() == "kai-resource-reservation" ||
        (labels["app"].text().ends_with("-reservation") && labels["runai-gpu-group"].exists());
    if (shares.isPlaceholder || shares.fraction.isAsked())
        addGroupParts(shares.parts, labels);
    else if (metadata["annotations"].exists())
        addAllottedParts(shares.parts, metadata["annotations"]);
    // A placeholder must name a GPU group, since KAI's other components may run in the same namespace.
    shares.isPlaceholder = shares.isPlaceholder && !shares.parts.empty();

    const JsonValue extended = pod["status"]["extendedResourceClaimStatus"];
    shares.extendedClaim = extended["resourceClaimName"].string();
    for (const JsonValue &mapping : extended["requestMappings"].items()) {
        if (const ResourceName resource(mapping["resourceName"].text());
            !shares.servedByClaim.contains(resource))
            shares.servedByClaim.append(resource);
    }

    const bool isPlain = shares.isEmpty() && shares.parts.empty() && shares.extendedClaim.isEmpty();
    return isPlain ? nullptr : std::make_shared<const PodShares>(std::move(shares));
}

} // namespace batchscope
