#pragma once

#include "models/simulation/podlines.h"

namespace batchscope {

/// The schedulers of one cluster, played forward. It touches nothing but itself, and a copy goes its own way.
/// It lasts as long as the cast.
class Play
{
public:
    struct Happening {
        enum class Kind {
            Admitted, ///< By the job manager.
            Evicted,
            Started ///< Some of its pods got a node, or it needs none here.
        };

        Kind kind = Kind::Admitted;
        int contender = 0;
        int preemptor = -1;
        std::vector<GateMove::Grant> grants;
    };

    /// Every waiting job counts as tried and refused. New jobs, and jobs that back off, stay out until they
    /// `join`.
    explicit Play(const Cast &cast);

    /// Finds the contenders that their scheduler has refused although the model has room for them. Something
    /// outside the model holds them back, so it leaves them unplaced.
    std::vector<int> setDoubtedAside();
    /// Its pods that have no node never get one.
    void leaveUnplaced(int contender);

    void join(int contender);
    /// Returns the nodes that have more room.
    std::vector<qsizetype> end(int contender);
    void reconsider(int contender);
    void reconsiderAll();
    void setNominal(const QueueId &queue, const QString &flavor, const QString &resource, Quantity nominal);
    /// The node must be cordoned in the snapshot, and nothing have been played yet. Returns those that lose a
    /// pod.
    std::vector<int> drain(const QString &node);
    /// Admits, preempts and places until nothing more moves.
    std::vector<Happening> settle(Timestamp now);

    const Cast &cast() const { return *m_cast; }
    const Queues &queues() const { return m_queues; }
    const Seating &seating() const { return m_seating; }
    const PodLines &podLines() const { return m_podLines; }
    /// Null where there is no job manager, as is the ledger.
    const JobGate *gate() const { return m_gate.get(); }
    const QuotaLedger *ledger() const;
    JobGate::Onward onwardFrom(int contender) const;
    qint64 effort() const { return m_podLines.effort() + (m_gate ? m_gate->effort() : 0); }

private:
    /// A copy has a gate of its own.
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
    /// Returns whether it wants nodes here.
    bool wantGranted(int contender, const std::vector<GateMove::Grant> &grants);

    const Cast *m_cast;
    Queues m_queues;
    OwnGate m_gate;
    Seating m_seating;
    PodLines m_podLines;
};

} // namespace batchscope
