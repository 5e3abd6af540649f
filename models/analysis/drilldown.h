#pragma once

#include "models/admission/reasoncode.h"
#include "models/cluster/jobstate.h"
#include "models/cluster/queueid.h"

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

    /// The name is "namespace/name".
    static Drilldown toJob(const QByteArray &uid, const QString &name);
    static Drilldown toQueue(const QueueId &queue);
    static Drilldown toNode(const QString &name);
    /// These two lead to a team's jobs. Without a label, a team is a namespace.
    static Drilldown toNamespace(const QString &name);
    static Drilldown toTeam(const QString &teamLabel, const QString &team);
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
