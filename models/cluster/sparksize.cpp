#include "models/cluster/sparksize.h"

#include "models/cluster/jobrules.h"
#include "models/cluster/requests.h"
#include "models/support/limits.h"

#include <QRegularExpression>

namespace batchscope {
namespace {

/// Reads the settings of a SparkApplication. The operator passes `sparkConf` to Spark and then its own typed
/// fields, so a typed field wins.
class SparkSettings
{
public:
    SparkSettings(const JsonValue &spec, QString &problem) : m_spec(spec), m_problem(problem) {}

    PodSet podsOf(const std::string &role, qint64 count) const;
    qint64 firstExecutors() const;

private:
    JsonValue conf(const std::string &key) const { return m_spec["sparkConf"]["spark." + key]; }
    JsonValue typedOrConf(const JsonValue &typed, const std::string &key) const
    {
        return typed.exists() ? typed : conf(key);
    }
    bool isOn(const std::string &key) const
    {
        return conf(key).string().trimmed().compare(u"true", Qt::CaseInsensitive) == 0;
    }
    std::optional<qint64> count(const JsonValue &value) const;
    std::optional<qint64> mebibytes(const JsonValue &value, QChar plainUnit = u'm') const;
    double overheadFactor(const std::string &role) const;
    Quantity memoryOf(const std::string &role) const;
    ResourceList devicesOf(const std::string &role) const;
    Placement placementOf(const std::string &role) const;
    void addSelector(Placement &placement, const std::string &prefix) const;

    JsonValue m_spec;
    QString &m_problem;
};

std::optional<qint64> SparkSettings::count(const JsonValue &value) const
{
    const std::optional<Quantity> number = value.deviceCount();
    return number ? std::optional(number->units()) : std::nullopt;
}

/// Spark's sizes are binary whatever their suffix, so 512m is 512 MiB.
std::optional<qint64> SparkSettings::mebibytes(const JsonValue &value, QChar plainUnit) const
{
    if (!value.exists())
        return std::nullopt;
    static const QRegularExpression form(uR"(\A(\d{1,15})(?:(b)|([kmgtp])i?b?)?\z)"_s);
    const QRegularExpressionMatch match = form.match(value.string().trimmed().toLower());
    const QString unit =
        match.lastCapturedIndex() > 1 ? match.captured(match.lastCapturedIndex()) : plainUnit;
    const double size =
        match.captured(1).toDouble() * std::pow(1024.0, double(u"bkmgtp"_s.indexOf(unit) - 2));
    if (match.hasMatch() && size < double(limits::devices))
        return qint64(size);
    m_problem =
        tr("\"%1\" is not a size that Spark reads, such as 4g").arg(plainLine(fromUtf8(value.key()), 80));
    return std::nullopt;
}

double SparkSettings::overheadFactor(const std::string &role) const
{
    // This is the one setting for which the configuration wins over the typed field.
    for (const JsonValue &factor :
         {conf(role + ".memoryOverheadFactor"), conf("kubernetes.memoryOverheadFactor"),
          m_spec["memoryOverheadFactor"]}) {
        constexpr double largest = 1000;
        if (const std::optional<Quantity> given = factor.quantity())
            return std::clamp(given->approximately(), 0.0, largest);
    }
    constexpr double outsideJvm = 0.4;
    constexpr double inJvm = 0.1;
    return m_spec["type"].text() == "Python" || m_spec["type"].text() == "R" ? outsideJvm : inJvm;
}

Quantity SparkSettings::memoryOf(const std::string &role) const
{
    constexpr qint64 usualHeap = 1024;
    constexpr qint64 usualLeastOverhead = 384;
    const qint64 heap = mebibytes(typedOrConf(m_spec[role]["memory"], role + ".memory")).value_or(usualHeap);
    const qint64 leastOverhead = mebibytes(conf(role + ".minMemoryOverhead")).value_or(usualLeastOverhead);
    qint64 total = heap + mebibytes(typedOrConf(m_spec[role]["memoryOverhead"], role + ".memoryOverhead"))
                              .value_or(std::max(qint64(overheadFactor(role) * double(heap)), leastOverhead));
    if (role == "executor" && isOn("memory.offHeap.enabled"))
        total += mebibytes(conf("memory.offHeap.size"), u'b').value_or(0);
    if (role == "executor" && m_spec["type"].text() == "Python")
        total += mebibytes(conf("executor.pyspark.memory")).value_or(0);
    return Quantity::fromUnits(total).times(limits::mebibyte);
}

ResourceList SparkSettings::devicesOf(const std::string &role) const
{
    ResourceList devices;
    const std::string start = "spark." + role + ".resource.";
    constexpr std::string_view end = ".amount";
    for (const JsonValue &setting : m_spec["sparkConf"].members()) {
        const std::string_view key = setting.key();
        if (!key.starts_with(start) || !key.substr(start.size()).ends_with(end))
            continue;
        const std::string name(key.substr(start.size(), key.size() - start.size() - end.size()));
        const QString vendor = m_spec["sparkConf"][start + name + ".vendor"].string();
        if (vendor.isEmpty())
            m_problem = tr("\"%1\" has no vendor beside it").arg(plainLine(fromUtf8(key), 80));
        else
            devices.set(ResourceName(vendor + u'/' + fromUtf8(name)),
                        setting.deviceCount().value_or(Quantity()));
    }
    // The operator ignores a GPU that has no name.
    const JsonValue gpu = m_spec[role]["gpu"];
    if (const std::optional<Quantity> amount = gpu["quantity"].deviceCount();
        amount > Quantity() && !gpu["name"].text().empty())
        devices.set(ResourceName(gpu["name"].text()), *amount);
    return devices;
}

void SparkSettings::addSelector(Placement &placement, const std::string &prefix) const
{
    for (const JsonValue &setting : m_spec["sparkConf"].members()) {
        if (setting.key().starts_with(prefix))
            placement.selector.insert(fromUtf8(setting.key().substr(prefix.size())), setting.string());
    }
}

Placement SparkSettings::placementOf(const std::string &role) const
{
    Placement placement = Placement::read(m_spec[role]["template"]["spec"]);
    const Placement typed = Placement::read(m_spec[role]);
    addSelector(placement, "spark.kubernetes.node.selector.");
    placement.selector.insert(readLabels(m_spec["nodeSelector"]));
    addSelector(placement, "spark.kubernetes." + role + ".node.selector.");
    placement.selector.insert(typed.selector);
    if (m_spec[role]["affinity"].exists())
        placement.terms = typed.terms;
    std::ranges::copy(typed.tolerations, std::back_inserter(placement.tolerations));
    return placement;
}

PodSet SparkSettings::podsOf(const std::string &role, qint64 count) const
{
    const JsonValue typed = m_spec[role];
    const std::vector<JsonValue> containers = typed["template"]["spec"]["containers"].items();
    const auto named = std::ranges::find(containers, "spark-kubernetes-" + role,
                                         [](const JsonValue &one) { return one["name"].text(); });
    ResourceList inTemplate;
    if (!containers.empty())
        inTemplate = requestsIn((named == containers.end() ? containers.front() : *named)["resources"]);

    const JsonValue coreRequest = typedOrConf(typed["coreRequest"], "kubernetes." + role + ".request.cores");
    const JsonValue cores = coreRequest.exists() ? coreRequest : typedOrConf(typed["cores"], role + ".cores");
    ResourceList spark = inTemplate;
    spark.set(ResourceName::cpu(), cores.quantity().value_or(Quantity::fromUnits(1)));
    spark.set(ResourceName::memory(), memoryOf(role));
    spark.overlay(devicesOf(role));

    RequestParts parts = RequestParts::of(typed["template"]["spec"]);
    parts.running -= inTemplate;
    parts.running += spark;
    for (const JsonValue &sidecar : typed["sidecars"].items())
        parts.running += requestsIn(sidecar["resources"]);
    for (const JsonValue &container : typed["initContainers"].items())
        parts.startup.raiseTo(requestsIn(container["resources"]));
    return {count, parts.total(), std::make_shared<const Placement>(placementOf(role)), fromUtf8(role),
            podSetOf(typed["template"], count).wishes};
}

qint64 SparkSettings::firstExecutors() const
{
    const std::optional<qint64> instances =
        count(typedOrConf(m_spec["executor"]["instances"], "executor.instances"));
    // The operator passes the numbers in `dynamicAllocation` to Spark only if its `enabled` is true.
    const bool isTyped = m_spec["dynamicAllocation"]["enabled"].boolean() == true;
    const JsonValue typed = isTyped ? m_spec["dynamicAllocation"] : JsonValue();
    constexpr qint64 usualExecutors = 2;
    if (!isTyped && !isOn("dynamicAllocation.enabled"))
        return instances.value_or(usualExecutors);
    return std::max({instances,
                     count(typedOrConf(typed["initialExecutors"], "dynamicAllocation.initialExecutors")),
                     count(typedOrConf(typed["minExecutors"], "dynamicAllocation.minExecutors"))})
        .value_or(0);
}

} // namespace

Demand demandOfSpark(const JsonValue &object, QString &problem)
{
    const JsonValue spec = object["spec"];
    if (!spec["driver"].exists() && !spec["executor"].exists())
        return {};
    const SparkSettings settings(spec, problem);
    Demand demand{settings.podsOf("driver", spec["mode"].text() == "client" ? 0 : 1),
                  settings.podsOf("executor", settings.firstExecutors())};
    // If Spark's own settings name no device, a template file that we cannot read may do so. The size is then
    // unknown.
    const bool namesDevices =
        std::ranges::any_of(demand, [](const PodSet &set) { return set.requests.devices() > Quantity(); });
    const bool hasTemplateFile = spec["sparkConf"]["spark.kubernetes.driver.podTemplateFile"].exists() ||
                                 spec["sparkConf"]["spark.kubernetes.executor.podTemplateFile"].exists();
    return hasTemplateFile && !namesDevices ? Demand() : demand;
}

} // namespace batchscope
