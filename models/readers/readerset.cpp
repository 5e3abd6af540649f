#include "models/readers/readerset.h"

namespace batchscope {

namespace {

Result<Resource> findWanted(const WantedResource &wanted, const Discovery &discovery)
{
    if (wanted.onlyWith.empty())
        return discovery.find(wanted.resource.group, wanted.resource.plural, wanted.preferredVersions);
    QStringList names;
    for (const SchedulerInfo &scheduler : wanted.onlyWith) {
        if (discovery.groups.contains(scheduler.apiGroup))
            return wanted.resource;
        names.append(scheduler.id.name);
    }
    return fail(ErrorKind::NotFound,
                (names.size() == 1 ? tr("These matter only to %1, and it is not installed.")
                                   : tr("These matter only to %1, and none of them is installed."))
                    .arg(names.join(tr(" or "))));
}

} // namespace

ReaderSet::ReaderSet(const ReadEnvironment &environment, QStringList fallbackNamespaces)
    : m_environment(environment), m_fallbackNamespaces(std::move(fallbackNamespaces))
{
}

void ReaderSet::enlist(SourceReader &reader)
{
    connect(&reader, &SourceReader::changed, this, &ReaderSet::changed);
    connect(&reader, &SourceReader::refreshed, this, &ReaderSet::refreshed);
    m_readers.push_back(&reader);
}

Feed &ReaderSet::addFeed(const WantedResource &wanted, Feed::SinkFactory makeSink)
{
    const QString name = wanted.resource.name();
    const SourceDescription description{.name = wanted.sourceName.isEmpty() ? name : wanted.sourceName,
                                        .purpose = wanted.purpose,
                                        .permission = tr("list and watch %1").arg(name),
                                        .optional = wanted.optional};
    Feed &feed = add<Feed>(description, m_fallbackNamespaces, std::move(makeSink));
    connect(&feed, &Feed::reconnecting, this, &ReaderSet::reconnecting);
    if (wanted.resource.version.isEmpty() || !wanted.onlyWith.empty())
        m_discoveredFeeds.emplace_back(&feed, wanted);
    else
        feed.locate(wanted.resource);
    return feed;
}

Result<Resource> ReaderSet::resourceNamed(const QString &name) const
{
    for (const SourceReader *reader : m_readers) {
        if (const auto *feed = qobject_cast<const Feed *>(reader);
            feed && feed->resource() && feed->source().name == name)
            return *feed->resource();
    }
    return fail(tr("It is not known yet where the server keeps %1.").arg(name));
}

void ReaderSet::locate(const Result<Discovery> &discovery)
{
    for (const auto &[feed, wanted] : m_discoveredFeeds) {
        // A kind is required only if the job manager needs it. A role that grants nothing for another
        // scheduler must not make the source fail.
        const auto requiresIt = [&](const SchedulerInfo &one) {
            return one.id.gate == Gate::Job && discovery->groups.contains(one.apiGroup);
        };
        if (discovery && !wanted.onlyWith.empty())
            feed->setOptional(wanted.optional || std::ranges::none_of(wanted.onlyWith, requiresIt));
        feed->locate(discovery.and_then(std::bind_front(findWanted, std::cref(wanted))));
    }
    emit discovered(discovery);
}

} // namespace batchscope
