#pragma once

#include "models/analysis/drilldown.h"
#include "models/cluster/lognotes.h"
#include "models/cluster/objectname.h"
#include "models/simulation/whatifchange.h"

class QWidget;

namespace batchscope {

/// Says which logs of a job the log dialog offers, and which it shows first.
struct JobLogs {
    QString job;      ///< As "namespace/name".
    QStringList pods; ///< The pods to offer: those that have a node, and the pod of `first`.
    /// The log to show first. If it names no container, the pod's default container is shown.
    LogSource first;
    QString firstToFail;
    bool isRunning = false;
};

/// Follows the links within a window. A widget finds the LinkFollower among its ancestors, so pages need not
/// forward links.
class LinkFollower
{
public:
    virtual ~LinkFollower() = default;

    virtual void follow(const Drilldown &link) = 0;
    virtual void showManifest(const ObjectName &object) = 0;
    virtual void showLogs(const JobLogs &logs) = 0;
    /// Adds the changes to the What-if page, and shows that page.
    virtual void tryChanges(const WhatIfChanges &changes) = 0;
};

/// Has the LinkFollower among the ancestors of `from` follow the link. If `from` is in a dialog, the dialog
/// is closed first.
void openLink(QWidget *from, const Drilldown &link);
void openManifest(QWidget *from, const ObjectName &object);
void openLogs(QWidget *from, const JobLogs &logs);
void openWhatIf(QWidget *from, const WhatIfChanges &changes);

} // namespace batchscope
