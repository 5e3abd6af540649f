#pragma once

#include "models/analysis/drilldown.h"
#include "models/cluster/lognotes.h"
#include "models/cluster/objectname.h"
#include "models/simulation/whatifchange.h"

class QWidget;

namespace batchscope {

/// The logs of one job.
struct JobLogs {
    QString job;      ///< As "namespace/name".
    QStringList pods; ///< Those that have a node.
    LogSource first;  ///< Without a container, the pod's usual one is meant.
    QString firstToFail;
    bool isRunning = false;
};

/// What the links within a window lead to. A widget finds it among its ancestors, so no page passes them on.
class LinkFollower
{
public:
    virtual ~LinkFollower() = default;

    virtual void follow(const Drilldown &link) = 0;
    virtual void showManifest(const ObjectName &object) = 0;
    virtual void showLogs(const JobLogs &logs) = 0;
    /// Adds them to the What-if page, and shows it.
    virtual void tryChanges(const WhatIfChanges &changes) = 0;
};

/// Closes any dialog that `from` is in.
void openLink(QWidget *from, const Drilldown &link);
void openManifest(QWidget *from, const ObjectName &object);
void openLogs(QWidget *from, const JobLogs &logs);
void openWhatIf(QWidget *from, const WhatIfChanges &changes);

} // namespace batchscope
