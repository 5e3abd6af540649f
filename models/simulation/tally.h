#pragma once

#include "models/simulation/play.h"

namespace batchscope {

/// What has happened to one contender in a play.
struct Tally {
    bool holdsQuota = false; ///< Of the job manager, at the end.
    bool wasEvicted = false;
    bool hasStarted = false;
    bool isEnded = false;
    bool isDisplaced = false;
    bool isDoubted = false; ///< As Play::setDoubtedAside says.
    int preemptor = -1;     ///< The last one.
    std::vector<GateMove::Grant> grants;
};

/// By contender.
class Tallies : public std::vector<Tally>
{
public:
    explicit Tallies(const Cast &cast);

    void note(std::vector<Play::Happening> happenings);
    Tally &of(int contender) { return (*this)[size_t(contender)]; }
    const Tally &of(int contender) const { return (*this)[size_t(contender)]; }
};

/// Whether it holds no quota now, and does at the end. Without a job manager, a job holds quota through its
/// pods on nodes.
bool gainsQuota(const Contender &contender, const Tally &tally);
bool losesQuota(const Contender &contender, const Tally &tally);
/// The pods that a partial admission has left it. Nothing if it got all, or no admission.
std::optional<qint64> reducedPodsOf(const Contender &contender, const Tally &tally);

} // namespace batchscope
