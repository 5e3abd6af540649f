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

} // namespace batchscope
