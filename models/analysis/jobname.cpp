#include "models/analysis/jobname.h"

namespace batchscope {
namespace {

constexpr qsizetype mostCandidates = 10;

QString fullNameOf(const JobRow &job)
{
    return job.record->framework->resourceName + u'/' + job.record->qualifiedName();
}

/// The jobs of that name anywhere, or else those with a similar name, or else all of the namespace.
QStringList candidatesFor(const Analysis &analysis, const JobName &wanted)
{
    std::array<QStringList, 3> byLikeness;
    for (const JobRow &job : analysis.jobs.rows) {
        const JobRecord &record = *job.record;
        const bool isSimilar = record.name.contains(wanted.name) || wanted.name.startsWith(record.name);
        if (record.name == wanted.name)
            byLikeness[0].append(wanted.resource.isEmpty() ? record.qualifiedName() : fullNameOf(job));
        else if (record.namespaceName == wanted.namespaceName)
            byLikeness.at(isSimilar ? 1 : 2).append(record.qualifiedName());
    }
    for (QStringList &names : byLikeness) {
        names.sort();
        names.removeDuplicates();
        if (!names.isEmpty())
            return names;
    }
    return {};
}

QStringList kindsUnreadIn(const Analysis &analysis, const QString &namespaceName)
{
    QStringList kinds;
    for (const Framework &kind : analysis.catalogue->frameworks()) {
        if (!analysis.source(kind.resourceName).knows(namespaceName))
            kinds.append(kind.resourceName);
    }
    return kinds;
}

} // namespace

Result<JobName> JobName::parse(const QString &text)
{
    const QStringList parts = text.split(u'/');
    if (parts.size() < 2 || parts.size() > 3 || parts.contains(QString()))
        return fail(tr("A job is named NAMESPACE/NAME or RESOURCE/NAMESPACE/NAME, not \"%1\".").arg(text));
    return JobName{parts.size() == 3 ? parts.first() : QString(), parts.at(parts.size() - 2), parts.last()};
}

bool JobName::allows(const QString &ofResource, const QString &kindName) const
{
    // A kind also goes by its plural alone.
    const QStringList names{ofResource, ofResource.section(u'.', 0, 0), kindName};
    return resource.isEmpty() || names.contains(resource, Qt::CaseInsensitive);
}

Result<const JobRow *> findJob(const Analysis &analysis, const JobName &wanted)
{
    std::vector<const JobRow *> found;
    QStringList fullNames;
    for (const JobRow &job : analysis.jobs.rows) {
        if (job.record->name == wanted.name && job.record->namespaceName == wanted.namespaceName &&
            wanted.allows(job.record->framework->resourceName, job.record->framework->name)) {
            found.push_back(&job);
            fullNames.append(fullNameOf(job));
        }
    }
    const QString name = (wanted.resource.isEmpty() ? QString() : wanted.resource + u'/') +
                         wanted.namespaceName + u'/' + wanted.name;
    fullNames.sort();
    if (found.size() > 1)
        return fail(tr("Several jobs are named %1. Choose one of: %2.").arg(name, fullNames.join(u", ")));
    if (found.size() == 1)
        return found.front();

    const QStringList unread = kindsUnreadIn(analysis, wanted.namespaceName);
    QString message = unread.isEmpty()
                          ? tr("There is no job %1.").arg(name)
                          : tr("No job %1 was found. These kinds cannot be read in that namespace: %2.")
                                .arg(name, shortList(unread));
    if (const QStringList candidates = candidatesFor(analysis, wanted); !candidates.isEmpty())
        message += (candidates.size() == 1 ? tr(" Did you mean %1?") : tr(" Did you mean one of these: %1?"))
                       .arg(shortList(candidates, mostCandidates));
    return fail(ErrorKind::NotFound, message);
}

} // namespace batchscope
