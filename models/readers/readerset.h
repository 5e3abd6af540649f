#pragma once

#include "models/api/discovery.h"
#include "models/cluster/queueid.h"
#include "models/readers/feed.h"
#include "models/readers/recordsink.h"

namespace batchscope {

/// A resource to list and watch.
struct WantedResource {
    /// It has a version if every cluster serves it, so that it need not wait for discovery.
    Resource resource;
    QStringList preferredVersions;
    QString purpose;
    /// For a kind that is read only where one of these schedulers is installed. It is optional unless the job
    /// manager is among them.
    std::vector<SchedulerInfo> onlyWith;
    bool optional = false;
    QString sourceName; ///< Only where another source has the resource's name.
};

/// The readers of one context, in the order in which their sources are reported.
class ReaderSet : public QObject
{
    Q_OBJECT

public:
    ReaderSet(const ReadEnvironment &environment, QStringList fallbackNamespaces);

    /// Makes a reader, whose first argument is the environment.
    template <typename Reader, typename... Arguments>
    Reader &add(Arguments &&...arguments)
    {
        auto reader = std::make_unique<Reader>(m_environment, std::forward<Arguments>(arguments)...);
        Reader &added = *reader;
        enlist(added);
        m_owned.push_back(std::move(reader));
        return added;
    }

    /// Keeps the table filled with what `decode` makes of each object.
    template <typename Table>
    Feed &addFeed(const WantedResource &wanted, Table &table,
                  const typename RecordSink<Table>::Decode &decode)
    {
        return addFeed(wanted, [&table, decode](const QString &inNamespace) {
            return std::make_unique<RecordSink<Table>>(table, inNamespace, decode);
        });
    }

    /// Adds a reader that somebody else owns.
    void enlist(SourceReader &reader);
    const std::vector<SourceReader *> &all() const { return m_readers; }

    /// Where a resource that a feed reads is served, by a name such as "jobs.batch".
    Result<Resource> resourceNamed(const QString &name) const;
    /// Tells each feed where its resource is served, and then emits `discovered`.
    void locate(const Result<Discovery> &discovery);

signals:
    /// These three pass on the signals of its readers.
    void changed();
    void refreshed();
    void reconnecting();

    void discovered(const batchscope::Result<batchscope::Discovery> &discovery);

private:
    Feed &addFeed(const WantedResource &wanted, Feed::SinkFactory makeSink);

    const ReadEnvironment &m_environment;
    QStringList m_fallbackNamespaces;
    std::vector<std::unique_ptr<SourceReader>> m_owned;
    std::vector<SourceReader *> m_readers;
    std::vector<std::pair<Feed *, WantedResource>> m_discoveredFeeds;
};

} // namespace batchscope
