#include "models/readers/readerset.h"

namespace batchscope {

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
    if (wanted.resource.version.isEmpty() || wanted.onlyWith)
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
        feed->locate(discovery.and_then([&wanted = wanted](const Discovery &found) -> Result<Resource> {
            if (!wanted.onlyWith)
                return found.find(wanted.resource.group, wanted.resource.plural, wanted.preferredVersions);
            if (!found.groups.contains(wanted.onlyWith->apiGroup))
                return fail(
                    ErrorKind::NotFound,
                    tr("These matter only to %1, and it is not installed.").arg(wanted.onlyWith->id.name));
            return wanted.resource;
        }));
    }
    emit discovered(discovery);
}

} // namespace batchscope
