#pragma once

#include "models/cluster/snapshot.h"
#include "models/cluster/trends.h"
#include "models/jobs/jobindex.h"
#include "models/nodes/podusage.h"

namespace batchscope {

/// What runs on one node.
struct NodeDetail {
    struct Resident {
        QString pod; ///< As "namespace/name".
        QString job; ///< As "namespace/name". Empty for a pod of no job.
        LoadWindow::Load asked;
        double gpus = 0; ///< In whole GPUs.
        std::optional<LoadWindow::Load> usage;
        Uid jobUid; ///< Empty if the pod's owner is not a job, as with a Deployment without a queue.
    };

    /// A card whose tenants are known from objects.
    struct Card {
        struct Tenant {
            QString name; ///< The pod, or else a claim that no pod on the node uses, as "namespace/name".
            bool isPod = true;
            QString part; ///< The profile of a partition.
            std::optional<double> share;
        };

        QString name;
        QString uuid;
        QString model;
        bool isTainted = false;
        std::vector<Tenant> tenants;
    };

    std::vector<Card> cards;
    bool knowsTenants = true;        ///< False if a card without tenants may still be held.
    std::vector<Resident> residents; ///< The busiest first.
    QString usageProblem;

    /// History has no pods, so the detail of a past moment has these in place of all the fields above.
    struct PastTenant {
        QString name;
        Uid job; ///< Empty for a pod of no job.
        QString owner;
        qint64 pods = 0;
        std::optional<double> gpus;
    };
    bool isFromHistory = false;
    std::vector<PastTenant> pastTenants;
};

NodeDetail detailOfNode(const Snapshot &snapshot, const JobIndex &jobs, const QString &node,
                        const PodUsage &usage);

} // namespace batchscope
