#pragma once

#include "models/admission/reasoncode.h"
#include "models/cluster/jobstate.h"
#include "models/cluster/queueid.h"
#include "models/support/series.h"

#include <optional>

namespace batchscope {

struct Finding;
struct Loan;

/// A place in the window: a page, how it is narrowed, and the row that is chosen there.
struct Drilldown {
    enum class Page {
        Overview,
        Jobs,
        Queues,
        Nodes,
        Findings,
        WhatIf,
        Failures,
        Activity,
        Usage,
        Integrations,
        Metrics,
        Boards,
        Fleet,
        Sources
    };

    Page page = Page::Jobs;
    QString framework; ///< The name of the framework to show. Empty for all.
    std::optional<JobState> state;
    QString text;
    QByteArray key;  ///< The key of the row to select.
    QString context; ///< The context to switch to first. Empty to stay in the open one.
    std::optional<ReasonCode> reason;
    /// A namespace that must be visible. The namespace filter gives way if it hides it.
    QString namespaceName;
    bool showsAllNamespaces = false;
    bool showsDeleted = false; ///< The Jobs page lists the deleted jobs that only history has.
    /// The moment of history to show, on the current page if that page can show the past. If it is empty, the
    /// window stays at the time that it shows.
    std::optional<Timestamp> moment;
    // The Usage page's choices, in the words of `--by`, `--since` and `--until`. Empty ones stay as they are.
    QString by;
    QString since;
    QString until;

    /// The name is "namespace/name".
    static Drilldown toJob(const QByteArray &uid, const QString &name);
    static Drilldown toQueue(const QueueId &queue);
    static Drilldown toNode(const QString &name);
    /// A link to the moment in the middle of a chart's step. Only the part of `step` within `range` counts.
    static Drilldown toMoment(TimeRange step, TimeRange range);
    /// A link to the jobs of a namespace.
    static Drilldown toNamespace(const QString &name);
    /// A link to the jobs of a team. If `teamLabel` is empty, a team is a namespace.
    static Drilldown toTeam(const QString &teamLabel, const QString &team);
    /// An empty name leads to the jobs that have no owner.
    static Drilldown toOwner(const QString &owner);
    static Drilldown toJobsOf(const QueueId &queue);
    /// The job or node that the finding is about, or else the finding itself.
    static Drilldown toSubjectOf(const Finding &finding);

    bool operator==(const Drilldown &) const = default;
};

/// A name that is shown as a link wherever it occurs in a text.
struct NamedLink {
    QString name;
    Drilldown link;
    QString within; ///< For a name that may be an ordinary word: the only phrase in which it is a link.
};

/// Links to the borrowing queues, for the text of `describeLoan`.
std::vector<NamedLink> linksToBorrowers(const Loan &loan, SchedulerId scheduler);

} // namespace batchscope
