#pragma once

#include "models/admission/quotaledger.h"

#include <memory>

namespace batchscope {

/// An entry that a JobGate may admit or evict. The gate's functions name a ticket by its index in the list
/// that the gate was opened with.
struct Ticket {
    const QueueEntry *entry = nullptr; ///< Null if the gate is to skip this index.
    qint64 priority = 0;
};

/// What a JobGate did with a ticket.
struct GateMove {
    enum class Kind { Admitted, Evicted };
    /// What one pod set was given.
    struct Grant {
        qint64 pods = 0;
        QVarLengthArray<const FlavorRecord *, 2> flavors; ///< Leaves out flavors that cannot be read.
    };

    Kind kind = Kind::Admitted;
    int ticket = 0;
    /// The preemptor's ticket. Negative for an admission, and for an eviction that had already begun.
    int preemptor = -1;
    std::vector<Grant> grants;
};

/// Simulates a job manager's admissions and preemptions. It starts as if every waiting ticket had just been
/// tried and refused. It is valid only while the snapshot is unchanged.
class JobGate
{
public:
    /// What a job waits for after its queue has admitted it.
    enum class Onward { Nodes, AdmissionChecks, OtherCluster };

    virtual ~JobGate() = default;
    virtual std::unique_ptr<JobGate> copy() const = 0;

    /// Keeps a waiting ticket out of its line, until `join`.
    virtual void leave(int ticket) = 0;
    virtual void join(int ticket) = 0;
    /// Makes the next `settle` try a waiting ticket again. For a ticket that holds quota, `settle` tries
    /// every ticket that shares quota with it.
    virtual void reconsider(int ticket) = 0;
    virtual void reconsiderAll() = 0;
    virtual void finish(int ticket, QuotaLedger &ledger) = 0;
    /// Admits and evicts until nothing more moves.
    virtual std::vector<GateMove> settle(QuotaLedger &ledger, Timestamp now) = 0;

    virtual const QuotaLedger::Debits &heldBy(int ticket) const = 0;
    virtual Onward onwardFrom(int ticket) const = 0;
    /// A sentence on each feature of the cluster that the gate met and does not model.
    virtual QStringList assumptions() const = 0;
    /// A measure of the work done so far. It grows by about one for each attempt to admit a job.
    virtual qint64 effort() const = 0;
};

} // namespace batchscope
