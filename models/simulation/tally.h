#pragma once

#include "models/simulation/play.h"

namespace batchscope {

/// What has happened to one contender in a play.
struct Tally {
    bool holdsQuota = false; ///< Whether it holds quota of the job manager at the end.
    bool wasEvicted = false;
    bool hasStarted = false;
    bool isEnded = false;
    bool isDisplaced = false;
    /// Its scheduler refuses it although the model has room. See `Play::setDoubtedAside`.
    bool isDoubted = false;
    int preemptor = -1; ///< The contender that last preempted it. Negative if there is none.
    std::vector<GateMove::Grant> grants;
};

/// One Tally for each contender, in the cast's order.
class Tallies : public std::vector<Tally>
{
public:
    explicit Tallies(const Cast &cast);

    void note(std::vector<Play::Happening> happenings);
    Tally &of(int contender) { return (*this)[size_t(contender)]; }
    const Tally &of(int contender) const { return (*this)[size_t(contender)]; }
};

/// Whether the contender holds no quota in the real cluster, and holds some at the end of the play. Without a
/// job manager, a job holds quota through its pods on nodes.
bool gainsQuota(const Contender &contender, const Tally &tally);
bool losesQuota(const Contender &contender, const Tally &tally);
/// How many pods a partial admission has granted the contender. Empty if it got all of its pods, or the play
/// did not admit it.
std::optional<qint64> reducedPodsOf(const Contender &contender, const Tally &tally);

} // namespace batchscope
