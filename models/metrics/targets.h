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
    bool isGpuExporter = false; ///< One of many, each about its own node.
    /// The pod may be other software's, or serve no page. It has not failed until it has given readings.
    bool isUncertain = false;

    bool operator==(const ScrapeTarget &) const = default;
};

struct LabelRequirement {
    std::string key;
    std::optional<std::string> value; ///< Without one, the label need only be there.
    bool negated = false;
    bool isSuffix = false; ///< The label need only end in `value`.
};

/// Which pods serve a component's page, and where.
struct TargetRule {
    std::vector<LabelRequirement> selector; ///< Empty for a target that is a URL.
    ScrapeTarget target;
    /// A flag of the pod's that moves the port. With one, a port named "metrics" moves it too.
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

/// The page of a running pod, if a rule selects it.
std::optional<ScrapeTarget> targetIn(const JsonValue &pod, const std::vector<TargetRule> &rules);

} // namespace batchscope
