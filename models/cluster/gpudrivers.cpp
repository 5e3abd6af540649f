#include "models/cluster/gpudrivers.h"

#include <QMap>
#include <QRegularExpression>

#include <algorithm>
#include <array>

namespace batchscope {

const GpuDriver *GpuDriver::named(QStringView name)
{
    static const std::array drivers{
        GpuDriver{"gpu.nvidia.com"_L1,
                  "nvidia.com"_L1,
                  {u"gpu"_s, u"vfio"_s},
                  u"mig"_s,
                  "profile"_L1,
                  {u"parentUUID"_s, u"uuid"_s},
                  "productName"_L1},
        GpuDriver{"gpu.amd.com"_L1,
                  "amd.com"_L1,
                  {u"amdgpu"_s},
                  u"amdgpu-partition"_s,
                  "partitionProfile"_L1,
                  {u"parentPciAddr"_s, u"pciAddr"_s},
                  "productName"_L1},
        GpuDriver{"gpu.intel.com"_L1, "gpu.intel.com"_L1, {u"gpu"_s, QString()}, u"vf"_s, {}, {}, "model"_L1},
        GpuDriver{"gaudi.intel.com"_L1, "habana.ai"_L1, {u"gpu"_s, QString()}, u"vf"_s, {}, {}, "model"_L1}};
    const auto *found =
        std::ranges::find_if(drivers, [name](const GpuDriver &one) { return one.name == name; });
    return found == drivers.end() ? nullptr : found;
}

DeviceType GpuDriver::typeOf(const QString &type) const
{
    return wholeTypes.contains(type) ? DeviceType::WholeGpu
           : type == partType        ? DeviceType::GpuPart
                                     : DeviceType::Other;
}

bool soundsLikeAccelerator(const QString &driver)
{
    static const QRegularExpression word(uR"(\b(?:gpu|tpu|npu|gaudi|neuron)\b)"_s);
    return driver.contains(word);
}

std::optional<double> shareOfProfile(const QString &profile, const QString &model)
{
    static const QRegularExpression mig(uR"((?:\A|mig-)(?:(\d)c\.)?(\d)g\.\d)"_s,
                                        QRegularExpression::CaseInsensitiveOption);
    static const QRegularExpression fourSlices(uR"(\bA30\b)"_s);
    // These are the numbers of an MI300X.
    static const QMap<QString, int> partsByMode{
        {u"spx"_s, 1}, {u"dpx"_s, 2}, {u"tpx"_s, 3}, {u"qpx"_s, 4}, {u"cpx"_s, 8}};
    if (const QRegularExpressionMatch match = mig.match(profile); match.hasMatch())
        return match.captured(match.hasCaptured(1) ? 1 : 2).toDouble() / (model.contains(fourSlices) ? 4 : 7);
    const int parts = partsByMode.value(profile.left(3).toLower());
    return parts > 0 ? std::optional(1.0 / parts) : std::nullopt;
}

} // namespace batchscope
