#include "models/simulation/tally.h"

namespace batchscope {

Tallies::Tallies(const Cast &cast) : vector(size_t(cast.size()))
{
    for (int contender = 0; contender < cast.size(); ++contender)
        of(contender).holdsQuota = cast[contender].entry && cast[contender].entry->holdsQuota;
}

void Tallies::note(std::vector<Play::Happening> happenings)
{
    for (Play::Happening &happening : happenings) {
        Tally &tally = of(happening.contender);
        tally.hasStarted = happening.kind == Play::Happening::Kind::Started;
        if (tally.hasStarted)
            continue;
        tally.holdsQuota = happening.kind == Play::Happening::Kind::Admitted;
        tally.grants = std::move(happening.grants);
        if (!tally.holdsQuota) {
            tally.wasEvicted = true;
            tally.preemptor = happening.preemptor;
        }
    }
}

bool gainsQuota(const Contender &contender, const Tally &tally)
{
    return contender.entry ? !contender.entry->holdsQuota && tally.holdsQuota
                           : contender.residents.empty() && tally.hasStarted;
}

bool losesQuota(const Contender &contender, const Tally &tally)
{
    return contender.entry && contender.entry->holdsQuota && !tally.holdsQuota && !tally.isEnded;
}

std::optional<qint64> reducedPodsOf(const Contender &contender, const Tally &tally)
{
    qint64 granted = 0;
    qint64 asked = 0;
    for (size_t set = 0; const GateMove::Grant &grant : tally.grants) {
        granted += grant.pods;
        asked += contender.entry->charges[set++].pods;
    }
    return granted < asked ? std::optional(granted) : std::nullopt;
}

} // namespace batchscope
