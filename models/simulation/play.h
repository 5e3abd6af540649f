#pragma once

#include "models/admission/queues.h"
#include "models/simulation/podlines.h"

namespace batchscope {

/// A simulation of one cluster's schedulers. It changes nothing outside itself, and a copy is independent of
/// the original. The cast must outlive it.
class Play
{
public:
    struct Happening {
        enum class Kind {
            Admitted, ///< The job manager admitted it.
            Evicted,
            Started ///< Some of its pods got a node, or it needs none here.
        };

        Kind kind = Kind::Admitted;
        int contender = 0;
        int preemptor = -1;
        std::vector<GateMove::Grant> grants;
    };

    /// Starts as if every waiting job had just been tried and refused. New jobs, and jobs that back off, stay
    /// out until `join` is called for them.
    explicit Play(const Cast &cast);

    /// Finds and returns the contenders that their scheduler has refused although the model has room for
    /// them. Their pods stay unplaced, since something outside the model holds them back.
    std::vector<int> setDoubtedAside();
    /// Keeps the contender's unplaced pods from getting a node.
    void leaveUnplaced(int contender);

    void join(int contender);
    /// Ends the contender, and frees its quota and nodes. Returns the nodes that have more room.
    std::vector<qsizetype> end(int contender);
    void reconsider(int contender);
    void reconsiderAll();
    void setNominal(const QueueId &queue, const QString &flavor, const QString &resource, Quantity nominal);
    /// Takes the contenders' pods off the node, so that they want another. Returns the contenders that lose a
    /// pod. Call it before the first `settle`, and only for a node that is cordoned in the snapshot.
    std::vector<int> drain(const QString &node);
    /// Admits, preempts and places until nothing more moves.
    std::vector<Happening> settle(Timestamp now);

    const Cast &cast() const { return *m_cast; }
    const Queues &queues() const { return m_queues; }
    const Seating &seating() const { return m_seating; }
    const PodLines &podLines() const { return m_podLines; }
    /// Null if no contender has an entry of the job manager. `ledger()` is then null too.
    const JobGate *gate() const { return m_gate.get(); }
    const QuotaLedger *ledger() const;
    JobGate::Onward onwardFrom(int contender) const;
    qint64 effort() const { return m_podLines.effort() + (m_gate ? m_gate->effort() : 0); }

private:
    /// A pointer whose copy has a copy of the gate.
    struct OwnGate : std::unique_ptr<JobGate> {
        OwnGate() = default;
        OwnGate(const OwnGate &other) : unique_ptr(other ? other->copy() : nullptr) {}
        OwnGate(OwnGate &&) = default;
        OwnGate &operator=(const OwnGate &) = delete;
        OwnGate &operator=(OwnGate &&) = default;
        ~OwnGate() = default;
    };

    QuotaLedger &changeLedger();
    void wantUnplaced(int contender);
    std::vector<qsizetype> vacate(int contender);
    /// Makes the pods that an admission granted want nodes. Returns whether any of them needs a node in this
    /// cluster.
    bool wantGranted(int contender, const std::vector<GateMove::Grant> &grants);

    const Cast *m_cast;
    Queues m_queues;
    OwnGate m_gate;
    Seating m_seating;
    PodLines m_podLines;
};

} // namespace batchscope
