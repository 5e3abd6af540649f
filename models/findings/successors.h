#pragma once

#include "models/admission/diagnosis.h"

namespace batchscope {

/// Finds the waiting jobs that could start on the GPUs of an idle job. Each waiting job is named for at most
/// one idle job.
class Successors
{
public:
    Successors(const Diagnosis &diagnosis, const std::vector<ExaminedJob> &jobs);

    /// The names of the waiting jobs that could start on the nodes of `idle`'s idle pods, if `idle` ended.
    /// Later calls do not return them again.
    QStringList takeFor(const Job &idle);

private:
    /// What the idle job leaves, and its successors have not yet taken.
    struct Room {
        NodeSpace space;
        const QueueEntry *entry = nullptr; ///< The idle job's entry. Null unless it holds quota.
        std::optional<QueueTree> tree;     ///< Set only if the entry says which quota it holds.
        qint64 gpus = 0;
    };

    Room roomLeftBy(const Job &idle) const;
    bool start(const ExaminedJob &examined, Room &room) const;

    const Diagnosis &m_diagnosis;
    std::vector<ExaminedJob> m_waiting;
};

} // namespace batchscope
