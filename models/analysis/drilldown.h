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
    QString framework; ///< Its name. Empty for all.
    std::optional<JobState> state;
    QString text;
    QByteArray key;  ///< Of a row to select.
    QString context; ///< To switch to first.
    std::optional<ReasonCode> reason;
    QString namespaceName; ///< The namespace filter gives way if it hides this one.
    bool showsAllNamespaces = false;
    bool showsDeleted = false; ///< The Jobs page lists those that only history has.
    /// A link with this leads to that moment, on the page in front if that can show the past. Others stay at
    /// the time that is shown.
    std::optional<Timestamp> moment;
    // The Usage page's choices, in the words of `--by`, `--since` and `--until`. Empty ones stay as they are.
    QString by;
    QString since;
    QString until;

    /// The name is "namespace/name".
    static Drilldown toJob(const QByteArray &uid, const QString &name);
    static Drilldown toQueue(const QueueId &queue);
    static Drilldown toNode(const QString &name);
    /// To the middle of a chart's step, as far as that lies within the chart's range.
    static Drilldown toMoment(TimeRange step, TimeRange range);
    /// These two lead to a team's jobs. Without a label, a team is a namespace.
    static Drilldown toNamespace(const QString &name);
    static Drilldown toTeam(const QString &teamLabel, const QString &team);
    /// An empty name leads to the jobs that have no owner.
    static Drilldown toOwner(const QString &owner);
    static Drilldown toJobsOf(const QueueId &queue);
    /// The job or node that the finding is about, or else the finding itself.
    static Drilldown toSubjectOf(const Finding &finding);

    bool operator==(const Drilldown &) const = default;
};

/// A name that leads somewhere wherever a text has it.
struct NamedLink {
    QString name;
    Drilldown link;
    QString within; ///< For a name that may be an ordinary word: the only phrase in which it is a link.
};

/// For the sentences of `describeLoan`.
std::vector<NamedLink> linksToBorrowers(const Loan &loan, SchedulerId scheduler);

} // namespace batchscope
