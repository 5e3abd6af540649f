#pragma once

#include "models/readers/sourcereader.h"

namespace batchscope {

/// Watches one resource across the cluster, or, where the role forbids that, in each fallback namespace.
class Feed : public SourceReader
{
    Q_OBJECT

public:
    using SinkFactory = std::function<std::unique_ptr<ObjectSink>(const QString &inNamespace)>;

    Feed(const ReadEnvironment &environment, SourceDescription description, QStringList fallbackNamespaces,
         SinkFactory makeSink);

    /// Tells the feed where its resource is served, or why it is not. Until this is called, the feed is
    /// loading.
    void locate(const Result<Resource> &resource);
    /// Sets `SourceDescription::optional`.
    void setOptional(bool optional) { m_description.optional = optional; }
    std::optional<bool> isInstalled() const;
    /// Empty until `locate` has been called.
    const std::optional<Result<Resource>> &resource() const { return m_resource; }

    void pause(const Error &reason, std::optional<Timestamp> lastContact) override;
    void resume() override;
    Source source() const override;

signals:
    /// One of the feed's watchers resumes after a break.
    void reconnecting();

private:
    std::unique_ptr<Watcher> makeWatcher(const QString &inNamespace);
    void adjustScope();
    bool isRefusedClusterWide() const;
    Source narrowedSource() const;
    void noteShapeProblems(Source &source) const;

    const ReadEnvironment &m_environment;
    SourceDescription m_description;
    QStringList m_fallbackNamespaces;
    SinkFactory m_makeSink;
    std::optional<Result<Resource>> m_resource;
    std::optional<Error> m_pausedBy;
    bool m_running = false;
    /// The cluster-wide watcher, then one for each namespace while that is refused.
    std::vector<std::unique_ptr<Watcher>> m_watchers;
};

} // namespace batchscope
