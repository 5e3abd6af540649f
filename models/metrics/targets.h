#pragma once

#include "models/support/json.h"

#include <QUrl>

namespace batchscope {

/// One /metrics page.
struct ScrapeTarget {
    enum class Route {
        Proxy,  ///< Through the API server's proxy.
        Tunnel, ///< By port-forward, with a ServiceAccount's token.
        Direct, ///< At `url`, with no credential.
    };

    QString component;
    bool countsJobs = false;
    Route route = Route::Proxy;
    QString namespaceName;
    QString pod;
    int port = 0; ///< 0 where the component was started without its endpoint.
    bool https = false;
    QString path = u"/metrics"_s;
    QUrl url;
    bool isGpuExporter = false; ///< The pod is one of many GPU exporters, each about its own node.
    /// The pod may belong to other software, or serve no page. Its errors count as failures only once such a
    /// pod has given readings.
    bool isUncertain = false;

    bool operator==(const ScrapeTarget &) const = default;
};

struct LabelRequirement {
    std::string key;
    std::optional<std::string> value; ///< Empty if the label only has to exist.
    bool negated = false;
    bool isSuffix = false; ///< The label need only end in `value`.
};

/// Which pods serve a component's page, and where.
struct TargetRule {
    std::vector<LabelRequirement> selector; ///< Empty for a target that is a URL.
    ScrapeTarget target;
    /// The name of the container's flag that sets the port. If this is set and the pod lacks the flag, a port
    /// named "metrics" or "monitoring-port" is used before the default.
    QString portFlag;
};

/// A selector as in `parseTargetRule`. Here a value may also begin with `*`, which stands for any text.
Result<std::vector<LabelRequirement>> parseStockSelector(const QString &text);

/// Finds a component by the labels of its stock manifest. The selector must be valid.
TargetRule stockRule(const QString &selector, const ScrapeTarget &target, const QString &portFlag);

/// The rules for Kubeflow's operators and the GPU exporters. Each scheduler brings its own.
std::vector<TargetRule> operatorTargetRules();

/// A URL, or "SELECTOR [https:]PORT[/PATH]" as in "app=gateway,tier!=test 9090".
Result<TargetRule> parseTargetRule(const QString &text);

/// Each value of a container's flag, however Go lets it be spelt.
QStringList flagValues(const JsonValue &container, const QString &name);

/// The pod's metrics page, by the first rule that selects the pod. Empty if no rule does.
std::optional<ScrapeTarget> targetIn(const JsonValue &pod, const std::vector<TargetRule> &rules);

} // namespace batchscope
