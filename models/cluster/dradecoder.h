#pragma once

#include "models/cluster/decoders.h"
#include "models/cluster/drarecords.h"

#include <unordered_map>

namespace batchscope {

/// Turns the objects of DRA into records, in any version from v1beta1 on.
class DraDecoder
{
public:
    /// `decoder` must outlive this object.
    explicit DraDecoder(Decoder &decoder) : m_decoder(decoder) {}

    DeviceSliceRecord slice(const JsonValue &object);
    DeviceClassRecord deviceClass(const JsonValue &object);
    ClaimRecord claim(const JsonValue &object);
    ClaimRecord claimTemplate(const JsonValue &object);
    DeviceTaintRecord taintRule(const JsonValue &object);

private:
    Device device(const JsonValue &published, const DeviceSliceRecord &slice);
    // These return shared values, since a cluster has tens of thousands of devices and claims but few
    // distinct ones.
    std::shared_ptr<const DeviceTraits>
    sharedTraits(const JsonValue &fields, const std::vector<JsonValue> &attributes, const QString &driver);
    std::shared_ptr<const ClaimSpec> sharedSpec(const JsonValue &spec);

    Decoder &m_decoder;
    std::unordered_map<std::string, std::shared_ptr<const DeviceTraits>> m_traits;
    std::unordered_map<std::string, std::shared_ptr<const ClaimSpec>> m_specs;
};

} // namespace batchscope
