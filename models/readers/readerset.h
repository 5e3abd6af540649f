#pragma once

#include "models/api/discovery.h"
#include "models/cluster/queueid.h"
#include "models/readers/feed.h"
#include "models/readers/recordsink.h"

namespace batchscope {

/// A resource to list and watch.
struct WantedResource {
    /// Give a version only if every cluster serves the resource. Its feed then does not wait for discovery.
    Resource resource;
    QStringList preferredVersions;
    QString purpose;
    /// If not empty, the kind is read only if one of these schedulers is installed. It is then optional,
    /// unless an installed scheduler among them is the job manager.
    std::vector<SchedulerInfo> onlyWith;
    bool optional = false;
    /// The source's name, if the resource's own name is taken by another source. Otherwise empty.
    QString sourceName;
};

/// The readers of one context, in the order in which their sources are reported.
class ReaderSet : public QObject
{
    Q_OBJECT

public:
    ReaderSet(const ReadEnvironment &environment, QStringList fallbackNamespaces);

    /// Constructs and owns a reader. The environment is passed as the first argument of its constructor.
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
