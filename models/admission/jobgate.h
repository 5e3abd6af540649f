#pragma once

#include "models/admission/quotaledger.h"

#include <memory>

namespace batchscope {

/// An entry that a JobGate may admit or evict. The gate knows it by its place in a list of these.
struct Ticket {
    const QueueEntry *entry = nullptr; ///< Null for a place that is left empty.
    qint64 priority = 0;
};

/// What a JobGate did with a ticket.
struct GateMove {
    enum class Kind { Admitted, Evicted };
    /// What one pod set was given.
    struct Grant {
        qint64 pods = 0;
        QVarLengthArray<const FlavorRecord *, 2> flavors; ///< Those that can be read.
    };

    Kind kind = Kind::Admitted;
    int ticket = 0;
    int preemptor = -1; ///< Negative for an eviction that was under way already.
    std::vector<Grant> grants;
};

/// Plays a job manager's admissions and preemptions forward. At first, those that wait have all been tried.
/// It lasts as long as the snapshot is unchanged.
class JobGate
{
public:
    /// What comes after a queue's admission.
    enum class Onward { Nodes, AdmissionChecks, OtherCluster };

    virtual ~JobGate() = default;
    virtual std::unique_ptr<JobGate> copy() const = 0;

    /// Keeps a waiting ticket out of its line, until `join`.
    virtual void leave(int ticket) = 0;
    virtual void join(int ticket) = 0;
    /// Has a waiting ticket tried again, or all that share quota with one that holds some.
    virtual void reconsider(int ticket) = 0;
    virtual void reconsiderAll() = 0;
    virtual void finish(int ticket, QuotaLedger &ledger) = 0;
    /// Admits and evicts until nothing more moves.
    virtual std::vector<GateMove> settle(QuotaLedger &ledger, Timestamp now) = 0;

    virtual const QuotaLedger::Debits &heldBy(int ticket) const = 0;
    virtual Onward onwardFrom(int ticket) const = 0;
    /// A sentence on each thing that it met and does not model.
    virtual QStringList assumptions() const = 0;
    /// Grows with the work that it has done, by one for each trial of a job or thereabouts.
    virtual qint64 effort() const = 0;
};

} // namespace batchscope
