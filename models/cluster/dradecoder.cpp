#include "models/cluster/dradecoder.h"

#include <algorithm>

namespace batchscope {

namespace {

constexpr size_t mostSorts = 5000;

bool keepsClaimsOff(const JsonValue &taint)
{
    return taint["effect"].text() == "NoSchedule" || taint["effect"].text() == "NoExecute";
}

/// Whether the attribute has this name. A key without a domain is in the driver's domain.
bool isAttribute(const JsonValue &attribute, std::string_view name, const QString &driver)
{
    const std::string_view key = attribute.key();
    return key.ends_with(name) &&
           (key.size() == name.size() || fromUtf8(key) == driver + u'/' + fromUtf8(name));
}

bool isUuid(const JsonValue &attribute, const QString &driver)
{
    return isAttribute(attribute, "uuid", driver) || isAttribute(attribute, "parentUUID", driver);
}

/// Encodes an attribute's value, with text in the form of `literalOf`. A version or a list reads as empty
/// text, since no selector term that we understand compares those.
std::string literalIn(const JsonValue &attribute)
{
    if (const std::optional<qint64> number = attribute["int"].integer())
        return std::to_string(*number);
    if (const std::optional<bool> flag = attribute["bool"].boolean())
        return *flag ? "true" : "false";
    return std::string("\"").append(attribute["string"].text());
}

void describeGpu(DeviceTraits &traits, const GpuDriver &driver)
{
    const auto textOf = [&](const QString &name) {
        return traits.attributes.value(traits.driver + u'/' + name).mid(1);
    };
    const QString type = textOf(u"type"_s);
    traits.type = driver.typeOf(type);
    traits.model = textOf(driver.model);
    // Intel's virtual functions have addresses of their own, which name no card.
    if (!driver.cardKeys.isEmpty())
        traits.address = traits.attributes.value(u"resource.kubernetes.io/pciBusID"_s).mid(1);
    for (const QString &key : driver.cardKeys) {
        if (traits.address.isEmpty())
            traits.address = textOf(key);
    }
    if (traits.type == DeviceType::WholeGpu) {
        traits.share = 1;
    } else if (traits.type == DeviceType::GpuPart) {
        traits.profile = textOf(driver.profile).isEmpty() ? type : textOf(driver.profile);
        traits.share = shareOfProfile(traits.profile, traits.model);
    }
}

DeviceSelection selectionIn(const JsonValue &selectors)
{
    DeviceSelection selection;
    for (const JsonValue &selector : selectors.items())
        selection.narrowBy(selector["cel"]["expression"].string());
    return selection;
}

/// Calls `visit` for each alternative of each request, with the request's index and the alternative's name
/// and fields. Requests for admin access are skipped.
template <typename Visit>
void visitAlternatives(const JsonValue &spec, Visit visit)
{
    size_t index = 0;
    for (const JsonValue &request : spec["devices"]["requests"].items()) {
        const std::string name(request["name"].text());
        const std::vector<JsonValue> alternatives = request["firstAvailable"].items();
        // In v1beta1 the fields stand on the request itself.
        const JsonValue only = request["exactly"].exists() ? request["exactly"] : request;
        if (only["adminAccess"].boolean() == true)
            continue;
        if (alternatives.empty())
            visit(index, name, only);
        for (const JsonValue &alternative : alternatives)
            visit(index, (name + '/').append(alternative["name"].text()), alternative);
        ++index;
    }
}

std::optional<qint64> countOfRequest(const JsonValue &fields)
{
    const std::string_view mode = fields["allocationMode"].text();
    if (!mode.empty() && mode != "ExactCount")
        return std::nullopt;
    constexpr qint64 most = std::numeric_limits<qint32>::max();
    return std::clamp(fields["count"].integer().value_or(1), qint64(1), most);
}

const DeviceRequest *requestNamed(const ClaimSpec &spec, std::string_view name)
{
    for (const std::vector<DeviceRequest> &alternatives : spec) {
        for (const DeviceRequest &request : alternatives) {
            if (request.name == QLatin1StringView(name.data(), qsizetype(name.size())))
                return &request;
        }
    }
    return nullptr;
}

} // namespace

std::shared_ptr<const DeviceTraits> DraDecoder::sharedTraits(const JsonValue &fields,
                                                             const std::vector<JsonValue> &attributes,
                                                             const QString &driver)
{
    const JsonValue memory = fields["capacity"]["memory"]["value"];
    const bool overlapsOthers = !fields["consumesCounters"].items().empty();
    const bool allowsSeveralClaims = fields["allowMultipleAllocations"].boolean() == true;
    std::string key = driver.toStdString() + (overlapsOthers ? '+' : '-') + (allowsSeveralClaims ? '+' : '-');
    key.append(memory.reportingTo(nullptr).text());
    for (const JsonValue &attribute : attributes)
        key.append("\n").append(attribute.key()).append("=").append(literalIn(attribute));

    if (m_traits.size() > mostSorts)
        m_traits.clear();
    std::shared_ptr<const DeviceTraits> &known = m_traits[key];
    if (known)
        return known;
    DeviceTraits traits{.gpuDriver = GpuDriver::named(driver),
                        .driver = driver,
                        .memory = memory.quantity(),
                        .overlapsOthers = overlapsOthers,
                        .allowsSeveralClaims = allowsSeveralClaims};
    for (const JsonValue &attribute : attributes) {
        const QString name = fromUtf8(attribute.key());
        traits.attributes.insert(m_decoder.shared(name.contains(u'/') ? name : driver + u'/' + name),
                                 m_decoder.shared(fromUtf8(literalIn(attribute))));
    }
    if (traits.gpuDriver)
        describeGpu(traits, *traits.gpuDriver);
    return known = std::make_shared<const DeviceTraits>(std::move(traits));
}

Device DraDecoder::device(const JsonValue &published, const DeviceSliceRecord &slice)
{
    const JsonValue fields = published["basic"].exists() ? published["basic"] : published;
    Device device{.name = m_decoder.shared(published["name"]),
                  .node = slice.node.isEmpty() ? m_decoder.shared(fields["nodeName"]) : slice.node,
                  .isTainted = std::ranges::any_of(fields["taints"].items(), keepsClaimsOff)};
    std::vector<JsonValue> attributes = fields["attributes"].members();
    std::erase_if(attributes, [&](const JsonValue &attribute) {
        if (!isUuid(attribute, slice.driver))
            return false;
        (attribute.key().ends_with("uuid") ? device.uuid : device.parentUuid) = attribute["string"].string();
        return true;
    });
    device.traits = sharedTraits(fields, attributes, slice.driver);
    return device;
}

DeviceSliceRecord DraDecoder::slice(const JsonValue &object)
{
    DeviceSliceRecord slice;
    const JsonValue spec = m_decoder.identify(object, slice)["spec"];
    slice.driver = m_decoder.shared(spec["driver"]);
    slice.pool = m_decoder.shared(slice.driver + u'/' + spec["pool"]["name"].string());
    slice.node = m_decoder.shared(spec["nodeName"]);
    slice.generation = spec["pool"]["generation"].integer().value_or(0);
    slice.slicesInPool = spec["pool"]["resourceSliceCount"].integer().value_or(1);
    const std::vector<JsonValue> devices = spec["devices"].items();
    slice.devices.reserve(devices.size());
    for (const JsonValue &published : devices)
        slice.devices.push_back(device(published, slice));
    return slice;
}

DeviceClassRecord DraDecoder::deviceClass(const JsonValue &object)
{
    DeviceClassRecord record;
    const JsonValue spec = m_decoder.identify(object, record)["spec"];
    record.selection = selectionIn(spec["selectors"]);
    record.extendedResource = spec["extendedResourceName"].string();
    return record;
}

std::shared_ptr<const ClaimSpec> DraDecoder::sharedSpec(const JsonValue &spec)
{
    const auto tolerates = [](const JsonValue &fields) { return !fields["tolerations"].items().empty(); };
    const auto asksForCapacity = [](const JsonValue &fields) {
        return !fields["capacity"]["requests"].members().empty();
    };
    std::string key;
    visitAlternatives(spec, [&](size_t, const std::string &name, const JsonValue &fields) {
        key.append(name).append(" ").append(fields["deviceClassName"].text()).append(" ");
        key.append(std::to_string(countOfRequest(fields).value_or(0)))
            .append(tolerates(fields) ? "+" : "-")
            .append(asksForCapacity(fields) ? "+" : "-");
        for (const JsonValue &selector : fields["selectors"].items())
            key.append(selector["cel"]["expression"].text()).push_back('\0');
        key.push_back('\0');
    });

    if (m_specs.size() > mostSorts)
        m_specs.clear();
    std::shared_ptr<const ClaimSpec> &known = m_specs[key];
    if (known)
        return known;
    ClaimSpec requests;
    visitAlternatives(spec, [&](size_t index, const std::string &name, const JsonValue &fields) {
        requests.resize(index + 1);
        DeviceRequest &request = requests.back().emplace_back(DeviceRequest{
            fromUtf8(name), fields["deviceClassName"].string(), selectionIn(fields["selectors"]),
            countOfRequest(fields), tolerates(fields), asksForCapacity(fields)});
        // A demand for capacity rules out devices just as a selector does.
        request.selection.hasUnreadTerms |= request.asksForCapacity;
    });
    return known = std::make_shared<const ClaimSpec>(std::move(requests));
}

ClaimRecord DraDecoder::claim(const JsonValue &object)
{
    ClaimRecord claim;
    const JsonValue checked = m_decoder.identify(object, claim);
    claim.spec = sharedSpec(checked["spec"]);
    const JsonValue allocation = checked["status"]["allocation"];
    claim.isAllocated = allocation.exists();
    const std::vector<JsonValue> results = allocation["devices"]["results"].items();
    claim.devices.reserve(results.size());
    for (const JsonValue &result : results) {
        if (result["adminAccess"].boolean() == true)
            continue;
        const std::optional<Quantity> memory = result["consumedCapacity"]["memory"].quantity();
        claim.devices.push_back({m_decoder.shared(result["driver"].string() + u'/' + result["pool"].string()),
                                 m_decoder.shared(result["device"]),
                                 requestNamed(*claim.spec, result["request"].text()),
                                 memory ? std::optional(memory->approximately()) : std::nullopt});
    }
    return claim;
}

ClaimRecord DraDecoder::claimTemplate(const JsonValue &object)
{
    ClaimRecord record;
    const JsonValue checked = m_decoder.identify(object, record);
    record.spec = sharedSpec(checked["spec"]["spec"]);
    return record;
}

DeviceTaintRecord DraDecoder::taintRule(const JsonValue &object)
{
    DeviceTaintRecord rule;
    const JsonValue spec = m_decoder.identify(object, rule)["spec"];
    const JsonValue selector = spec["deviceSelector"];
    // Up to Kubernetes 1.34 a rule could also select by a class or by CEL, which is not followed here.
    const bool isPlain = selector["deviceClassName"].text().empty() && selector["selectors"].items().empty();
    rule.repels = selector.exists() && isPlain && keepsClaimsOff(spec["taint"]);
    rule.driver = selector["driver"].string();
    rule.pool = selector["pool"].string();
    rule.device = selector["device"].string();
    return rule;
}

} // namespace batchscope
