#include "models/readers/feed.h"

#include "models/support/format.h"

#include <ranges>

namespace batchscope {

Feed::Feed(const ReadEnvironment &environment, SourceDescription description, QStringList fallbackNamespaces,
           SinkFactory makeSink)
    : m_environment(environment),
      m_description(std::move(description)),
      m_fallbackNamespaces(std::move(fallbackNamespaces)),
      m_makeSink(std::move(makeSink))
{
}

void Feed::locate(const Result<Resource> &resource)
{
    // A server that has just started lists its custom kinds late. A kind that is really gone
    // ends its watch with a 404, which discards the data.
    const bool hasData =
        std::ranges::any_of(m_watchers, [](const auto &one) { return one->status().hasData; });
    if ((m_resource && *m_resource == resource) || (!resource && hasData))
        return;

    if (hasData)
        m_watchers.front()->discardData();
    m_watchers.clear();
    m_resource = resource;
    if (resource)
        m_watchers.push_back(makeWatcher({}));
    emit changed();
}

std::optional<bool> Feed::isInstalled() const
{
    if (source().state == SourceState::Absent)
        return false;
    return m_watchers.empty() ? std::nullopt : std::optional(true);
}

std::unique_ptr<Watcher> Feed::makeWatcher(const QString &inNamespace)
{
    auto watcher =
        std::make_unique<Watcher>(m_environment, **m_resource, inNamespace, m_makeSink(inNamespace));
    if (inNamespace.isEmpty())
        connect(watcher.get(), &Watcher::changed, this, &Feed::adjustScope);
    connect(watcher.get(), &Watcher::changed, this, &Feed::changed);
    connect(watcher.get(), &Watcher::reconnecting, this, &Feed::reconnecting);
    if (m_running)
        watcher->resume();
    return watcher;
}

bool Feed::isRefusedClusterWide() const
{
    const std::optional<Error> &error = m_watchers.front()->status().error;
    return error && error->kind == ErrorKind::Forbidden;
}

void Feed::adjustScope()
{
    if (m_watchers.front()->status().hasData) {
        // The cluster-wide list has replaced whatever the namespaces' watchers read.
        m_watchers.resize(1);
    } else if (m_running && m_watchers.size() == 1 && (*m_resource)->namespaced && isRefusedClusterWide()) {
        for (const QString &name : std::as_const(m_fallbackNamespaces))
            m_watchers.push_back(makeWatcher(name));
    }
}

void Feed::pause(const Error &reason, std::optional<Timestamp> lastContact)
{
    m_running = false;
    m_pausedBy = reason;
    for (const auto &watcher : m_watchers)
        watcher->pause(reason, lastContact);
}

void Feed::resume()
{
    m_running = true;
    m_pausedBy.reset();
    for (const auto &watcher : m_watchers)
        watcher->resume();
}

Source Feed::source() const
{
    if (m_watchers.empty())
        return describeSource(m_description, {.error = m_resource ? m_resource->error() : m_pausedBy});
    Source source = m_watchers.size() > 1 ? narrowedSource()
                                          : describeSource(m_description, m_watchers.front()->status());
    source.isCatchingUp =
        std::ranges::any_of(m_watchers, [](const auto &one) { return one->status().isCatchingUp; });
    noteShapeProblems(source);
    // A role may leave out an optional kind everywhere, so leaving it out in only some namespaces is not a
    // failure either.
    source.notSetUp |=
        m_description.optional && m_watchers.size() > 1 && source.state == SourceState::Partial;
    return source;
}

Source Feed::narrowedSource() const
{
    ReadStatus combined;
    QStringList read;
    QStringList refused;
    bool loading = false;
    for (const auto &watcher : m_watchers | std::views::drop(1)) {
        const ReadStatus &status = watcher->status();
        loading |= !status.hasData && !status.error;
        if (status.hasData)
            read.append(watcher->inNamespace());
        if (status.error && status.error->kind == ErrorKind::Forbidden)
            refused.append(watcher->inNamespace());
        else if (status.error)
            combined.error = status.error;
        if (status.readAt)
            combined.readAt = std::min(combined.readAt.value_or(*status.readAt), *status.readAt);
        combined.pollsInsteadOfWatching |= status.pollsInsteadOfWatching;
    }
    combined.hasData = !read.isEmpty();
    if (!combined.hasData && !combined.error && !loading)
        combined.error = m_watchers.back()->status().error;

    Source source = describeSource(m_description, combined);
    source.namespaces = read;
    source.coverage = std::min(source.coverage, Coverage::Some);
    if (source.state == SourceState::Ok) {
        source.state = loading ? SourceState::Loading : SourceState::Partial;
        const QString alsoRefused =
            refused.isEmpty() ? QString() : tr("Also forbidden in %1. ").arg(shortList(refused));
        source.detail = tr("Forbidden across the cluster, so read only in %1. %2%3")
                            .arg(shortList(read), alsoRefused, source.detail)
                            .trimmed();
        source.fix =
            tr("Name the other namespaces that you may read, or ask for a ClusterRole that allows: %1.")
                .arg(m_description.permission);
    }
    return source;
}

void Feed::noteShapeProblems(Source &source) const
{
    QString example = tr("one has no name, or is not JSON");
    for (const auto &watcher : m_watchers) {
        if (!watcher->status().hasData)
            continue;
        const ShapeProblems problems = watcher->problems();
        source.misshapen += problems.kept + problems.leftOut;
        source.lacksObjects |= problems.leftOut > 0;
        if (problems.kept > 0)
            example = problems.example;
    }
    if (source.misshapen == 0)
        return;
    source.detail = tr("%1 %2 an unexpected shape: %3.")
                        .arg(source.detail, countOf(source.misshapen, "object has", "objects have"), example)
                        .trimmed();
    if (source.state == SourceState::Ok) {
        source.state = SourceState::Partial;
        source.fix =
            tr("Inspect the object with kubectl get -o yaml. Fields that cannot be read show as unknown.");
    }
}

} // namespace batchscope
