#pragma once

#include "models/admission/diagnosis.h"

namespace batchscope {

/// The waiting jobs that a running job's GPUs would start. Each is promised once.
class Successors
{
public:
    Successors(const Diagnosis &diagnosis, const std::vector<ExaminedJob> &jobs);

    /// The names of those that could start if the job ended, on the nodes of its idle pods.
    QStringList takeFor(const Job &idle);

private:
    /// What the idle job leaves, and its successors have not yet taken.
    struct Room {
        NodeSpace space;
        const QueueEntry *entry = nullptr; ///< The idle job's own, if that holds quota.
        std::optional<QueueTree> tree;     ///< Only where the entry says which quota it holds.
        qint64 gpus = 0;
    };

    Room roomLeftBy(const Job &idle) const;
    bool start(const ExaminedJob &examined, Room &room) const;

    const Diagnosis &m_diagnosis;
    std::vector<ExaminedJob> m_waiting;
};

} // namespace batchscope
