#include "app/commands/checkup.h"

#include "app/commands/console.h"
#include "models/support/format.h"

namespace batchscope {
namespace {

/// Something that the operator gets from Batchscope, such as "queues", with the sources that it needs.
struct Feature {
    QString name;
    std::vector<const Source *> sources;
};

QString featureOf(const Source &source, const Analysis &analysis)
{
    const QString &name = source.name;
    if (analysis.catalogue->findResource(name))
        return tr("jobs");
    if (name == sources::nodes)
        return tr("nodes");
    if (name == sources::nodeMetrics || name == sources::nodeExporter)
        return tr("node load");
    if (name == sources::gpus)
        return tr("GPU utilization");
    if (name.endsWith(u".resource.k8s.io"))
        return tr("DRA devices");
    if (name == sources::autoscalerStatus || name == sources::provisioningRequests ||
        name.endsWith(u".karpenter.sh"))
        return tr("autoscalers");
    if (name == sources::events || name == sources::namespaceLabels || name == sources::priorityClasses)
        return tr("why jobs wait");
    for (const SchedulerInfo &scheduler : analysis.schedulers) {
        if (name == scheduler.configurationSource && scheduler.id.gate == Gate::Job)
            return tr("%1's integrations").arg(scheduler.id.name);
        if (name == scheduler.configurationSource || name.endsWith(u'.' + QString(scheduler.apiGroup)))
            return scheduler.id.hasQueues ? tr("queues") : tr("why jobs wait");
    }
    if (name == sources::scraping || name.startsWith(u"metrics/"))
        return tr("operators' metrics");
    if (name == sources::history || name == sources::prometheus || name == u"keychain")
        return name;
    // The remaining sources belong to no feature that an operator would know, so they are named only when
    // they fail.
    return source.hasFailed() && name != sources::ownFrameworks ? name : QString();
}

/// Whether the operator would miss this source if it did not work. Most sources that are not installed belong
/// to software that the cluster does not use.
bool isMissed(const Source &source, const Analysis &analysis)
{
    if (source.name == sources::nodeMetrics)
        return !analysis.source(sources::nodeExporter).isCurrent();
    if (source.name == sources::gpus)
        return analysis.nodes.coverage == Coverage::None ||
               std::ranges::any_of(analysis.nodes.rows, &NodeRow::hasDevices);
    return source.state != SourceState::Absent;
}

std::vector<Feature> featuresOf(const Checkup &checkup)
{
    std::vector<Feature> features{{tr("jobs")}, {tr("nodes")}};
    for (const Source &source : checkup.checks) {
        const QString name = featureOf(source, checkup.analysis);
        if (name.isEmpty() || (!source.isCurrent() && !isMissed(source, checkup.analysis)))
            continue;
        const auto known = std::ranges::find(features, name, &Feature::name);
        (known == features.end() ? features.emplace_back(Feature{name}) : *known).sources.push_back(&source);
    }
    return features;
}

QString verdictOf(const Checkup &checkup)
{
    if (checkup.analysis.failure())
        return tr("nothing can be read, because the connection or the sign-in fails.");
    if (checkup.readsNothing())
        return tr("the server answers, but no job, pod or node can be read.");

    QStringList working;
    QStringList partial;
    QStringList failing;
    for (const auto &[name, sources] : featuresOf(checkup)) {
        if (std::ranges::none_of(sources, &Source::isCurrent))
            failing.append(name);
        else if (std::ranges::any_of(sources, [](const Source *one) {
                     return one->hasFailed() || one->state == SourceState::Forbidden;
                 }))
            partial.append(name);
        else
            working.append(name);
    }
    QStringList sentences;
    if (!working.isEmpty())
        sentences.append(
            (partial.isEmpty() && failing.isEmpty() ? tr("everything works: %1.") : tr("these work: %1."))
                .arg(working.join(u", ")));
    if (!partial.isEmpty())
        sentences.append(tr("These work in part: %1.").arg(partial.join(u", ")));
    if (!failing.isEmpty())
        sentences.append(tr("These do not work: %1.").arg(failing.join(u", ")));
    return sentences.join(u' ');
}

QString fixesOf(const Checkup &checkup)
{
    struct Fix {
        QStringList names;
        QString trouble;
        QString advice;
    };
    std::vector<Fix> fixes;
    QStringList permissions;
    for (const Source &source : checkup.checks) {
        // Give no advice on GPU exporters while the pods cannot all be read, because exporters are found
        // among the pods.
        const bool followsFromPods = source.name == sources::gpus && source.notSetUp &&
                                     checkup.analysis.source(sources::pods).coverage != Coverage::All;
        if (source.fix.isEmpty() || source.name == sources::ownFrameworks || followsFromPods ||
            !isMissed(source, checkup.analysis))
            continue;
        const auto same = std::ranges::find_if(
            fixes, [&](const Fix &one) { return one.advice == source.fix && one.trouble == source.detail; });
        if (!source.missingPermission.isEmpty())
            permissions.append(source.missingPermission);
        else if (same == fixes.end())
            fixes.push_back({{source.name}, source.detail, source.fix});
        else
            same->names.append(source.name);
    }

    QStringList items = checkup.mistakes;
    if (!permissions.isEmpty())
        items.append(tr("Ask for a role that allows: %1. The roles in Batchscope's rbac folder do.")
                         .arg(permissions.join(u"; ")));
    for (const auto &[names, trouble, advice] : fixes)
        items.append(tr("%1: %2 %3").arg(names.join(u", "), trouble, advice));
    QString text = items.isEmpty() ? QString() : tr("\nTo mend:\n");
    for (int number = 1; const QString &item : std::as_const(items))
        text += u"  %1. %2\n"_s.arg(number++).arg(plainLine(item, item.size()));
    return text;
}

QString offerOfStores(const Analysis &analysis)
{
    if (analysis.storeAddresses.isEmpty() || !analysis.source(sources::prometheus).name.isEmpty())
        return {};
    return u'\n' + wrapped(tr("This cluster seems to have a metrics store, from which charts could read "
                              "their past. To use it, set prometheus.address to one of: %1")
                               .arg(analysis.storeAddresses.join(u", ")));
}

QString sourcesOf(const Checkup &checkup)
{
    TextTable table{{{tr("SOURCE"), tr("STATE"), tr("AGE"), tr("DETAIL")}}};
    QStringList absent;
    for (const Source &source : checkup.checks) {
        if (source.state == SourceState::Absent) {
            absent.append(source.name);
            continue;
        }
        const QString age = source.coverage == Coverage::None ? QString()
                            : source.readAt ? formatAge(checkup.analysis.at - *source.readAt)
                                            : tr("live");
        // Leave out the detail of a source that the list of fixes has already described.
        const bool wasTold = !source.fix.isEmpty() && source.missingPermission.isEmpty();
        table.rows.append({source.name, keyOf(source.state), age, wasTold ? QString() : source.detail});
    }
    return u'\n' + table.render() +
           (absent.isEmpty() ? QString()
                             : u'\n' + wrapped(absent.join(u", "), tr("Not installed, or not needed: ")));
}

} // namespace

bool Checkup::readsNothing() const
{
    return analysis.jobs.coverage == Coverage::None && analysis.nodes.coverage == Coverage::None &&
           analysis.source(sources::pods).coverage == Coverage::None;
}

QString Checkup::render() const
{
    const QString name =
        plainLine(analysis.context.name) + (analysis.context.isDemo ? tr(" (Demo data)") : QString());
    QString verdict = tr("%1: %2").arg(name, plainLine(verdictOf(*this)));
    if (!mistakes.isEmpty())
        verdict += tr(" Your own files have %1.").arg(countOf(mistakes.size(), "mistake", "mistakes"));
    return verdict + u'\n' + fixesOf(*this) + sourcesOf(*this) + offerOfStores(analysis);
}

} // namespace batchscope
