#include "models/metrics/targets.h"

#include "models/api/directclient.h"
#include "models/metrics/gpuexporters.h"

#include <QRegularExpression>

namespace batchscope {
namespace {

constexpr int largestPort = 65535;

Result<std::vector<LabelRequirement>> parseSelector(const QString &text)
{
    static const QRegularExpression term(uR"(\A(?:(!?)([\w./-]+)|([\w./-]+)(!=|==?)([\w.-]*))\z)"_s);
    std::vector<LabelRequirement> selector;
    for (const QString &part : text.split(u',')) {
        const QRegularExpressionMatch match = term.match(part.trimmed());
        if (!match.hasMatch())
            return fail(
                tr("\"%1\" is not a label requirement such as app=gateway.").arg(plainLine(part, 80)));
        if (match.hasCaptured(2))
            selector.push_back({match.captured(2).toStdString(), std::nullopt, !match.captured(1).isEmpty()});
        else
            selector.push_back({match.captured(3).toStdString(), match.captured(5).toStdString(),
                                match.captured(4) == u"!="});
    }
    return selector;
}

bool selects(const TargetRule &rule, const JsonValue &labels)
{
    return !rule.selector.empty() && std::ranges::all_of(rule.selector, [&](const LabelRequirement &wanted) {
        const JsonValue label = labels[wanted.key];
        const auto fits = [&](std::string_view text) {
            return wanted.isSuffix ? text.ends_with(*wanted.value) : text == *wanted.value;
        };
        return (label.exists() && (!wanted.value || fits(label.text()))) != wanted.negated;
    });
}

int portOf(const JsonValue &containers, const TargetRule &rule)
{
    int port = rule.target.port;
    for (const JsonValue &container : containers.items()) {
        for (const JsonValue &declared : container["ports"].items()) {
            if (declared["name"].text() == "metrics" || declared["name"].text() == "monitoring-port")
                port = int(declared["containerPort"].integer().value_or(port));
        }
        if (const QStringList addresses = flagValues(container, rule.portFlag); !addresses.isEmpty())
            return addresses.last().section(u':', -1).toInt();
    }
    return port;
}

/// Empty unless the pod declares exactly one port.
std::optional<int> onlyPortOf(const JsonValue &containers)
{
    QList<int> ports;
    for (const JsonValue &container : containers.items()) {
        for (const JsonValue &declared : container["ports"].items())
            ports.append(int(declared["containerPort"].integer().value_or(0)));
    }
    return ports.size() == 1 ? std::optional(ports.first()) : std::nullopt;
}

} // namespace

QStringList flagValues(const JsonValue &container, const QString &name)
{
    QStringList words;
    for (const std::string_view field : {"command", "args"}) {
        for (const JsonValue &word : container[field].items())
            words.append(word.string());
    }
    QStringList values;
    for (qsizetype i = 0; i < words.size(); ++i) {
        const QString flag = words[i].section(u'=', 0, 0);
        if (flag == u"--"_s + name || flag == u'-' + name)
            values.append(words[i].contains(u'=') ? words[i].section(u'=', 1) : words.value(i + 1));
    }
    return values;
}

Result<std::vector<LabelRequirement>> parseStockSelector(const QString &text)
{
    const QStringList terms = text.split(u',');
    Result<std::vector<LabelRequirement>> selector = parseSelector(QString(text).replace(u"=*"_s, u"="_s));
    for (qsizetype i = 0; selector && i < terms.size(); ++i)
        (*selector)[size_t(i)].isSuffix = terms[i].contains(u"=*");
    return selector;
}

TargetRule stockRule(const QString &selector, const ScrapeTarget &target, const QString &portFlag)
{
    return {*parseStockSelector(selector), target, portFlag};
}

std::vector<TargetRule> operatorTargetRules()
{
    const auto counting = [](const QString &component, int port) {
        return ScrapeTarget{.component = component, .countsJobs = true, .port = port};
    };
    const QString bindAddress = u"metrics-bind-address"_s;
    const QString monitoringPort = u"monitoring-port"_s;
    std::vector<TargetRule> rules{
        stockRule(u"control-plane=kubeflow-training-operator"_s, counting(u"training-operator"_s, 8080),
                  bindAddress),
        // On these, 8443 is plain HTTP.
        stockRule(u"name=tf-job-operator"_s, counting(u"tf-operator"_s, 8443), monitoringPort),
        stockRule(u"name=pytorch-operator"_s, counting(u"pytorch-operator"_s, 8443), monitoringPort),
        stockRule(u"app=mpi-operator"_s, counting(u"mpi-operator"_s, 0), monitoringPort),
        stockRule(u"app.kubernetes.io/name=trainer,app.kubernetes.io/component=manager"_s,
                  {.component = u"trainer"_s, .port = 8443, .https = true}, bindAddress),
        stockRule(u"app.kubernetes.io/name=kubeflow-trainer,app.kubernetes.io/component=manager"_s,
                  {.component = u"trainer"_s, .port = 8443, .https = true}, bindAddress),
    };
    for (const GpuExporter &exporter : gpuExporters())
        rules.insert(rules.end(), exporter.rules.begin(), exporter.rules.end());
    return rules;
}

Result<TargetRule> parseTargetRule(const QString &text)
{
    const QString line = text.simplified();
    if (line.contains(u"://")) {
        return parseDirectUrl(line).map([](const QUrl &url) {
            const QString name = url.toString(QUrl::RemoveQuery | QUrl::RemoveScheme).sliced(2);
            return TargetRule{
                .target = {.component = name, .route = ScrapeTarget::Route::Direct, .url = url}};
        });
    }
    static const QRegularExpression form(uR"(\A(.+) (https:)?(\d{1,5})((?:/[\w-][\w.-]*)*)\z)"_s);
    const QRegularExpressionMatch match = form.match(line);
    const int port = match.captured(3).toInt();
    if (port < 1 || port > largestPort) {
        return fail(tr("\"%1\" is neither a URL nor a selector and a port, such as \"app=gateway 9090\".")
                        .arg(plainLine(line, 80)));
    }
    return parseSelector(match.captured(1)).map([&](const std::vector<LabelRequirement> &selector) {
        ScrapeTarget target{.component = match.captured(1), .port = port, .https = match.hasCaptured(2)};
        if (!match.captured(4).isEmpty())
            target.path = match.captured(4);
        return TargetRule{selector, target};
    });
}

std::optional<ScrapeTarget> targetIn(const JsonValue &pod, const std::vector<TargetRule> &rules)
{
    const JsonValue metadata = pod["metadata"];
    const JsonValue labels = metadata["labels"];
    const auto rule =
        std::ranges::find_if(rules, [&](const TargetRule &one) { return selects(one, labels); });
    if (rule == rules.end())
        return std::nullopt;

    ScrapeTarget target = rule->target;
    target.namespaceName = metadata["namespace"].string();
    target.pod = metadata["name"].string();
    const JsonValue containers = pod["spec"]["containers"];
    if (!rule->portFlag.isEmpty())
        target.port = portOf(containers, *rule);
    else if (target.isGpuExporter)
        target.port = onlyPortOf(containers).value_or(target.port);
    // Up to Kueue 0.10 a sidecar guards 8443, and the manager itself serves plain HTTP.
    const auto isGuard = [](const JsonValue &container) {
        return container["name"].text() == "kube-rbac-proxy";
    };
    if (target.route == ScrapeTarget::Route::Tunnel && std::ranges::any_of(containers.items(), isGuard)) {
        constexpr int managerPort = 8080;
        target.route = ScrapeTarget::Route::Proxy;
        target.port = managerPort;
        target.https = false;
    }
    return target;
}

} // namespace batchscope
