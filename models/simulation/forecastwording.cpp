#include "models/simulation/forecastwording.h"

#include "models/support/format.h"

#include <cmath>

namespace batchscope {

QString describeFromNow(Timestamp time, Timestamp now)
{
    const Duration left = time - now;
    if (left < 1min)
        return tr("any moment");
    // Hours alone would be too coarse to tell the two ends of a range apart.
    const auto minutes = std::chrono::round<std::chrono::minutes>(left);
    if (minutes < 100min)
        return tr("in %1 min").arg(minutes.count());
    const double hours = double(minutes.count()) / 60;
    if (left < 48h)
        return tr("in %1 h").arg(formatDecimal(left < 10h ? std::round(10 * hours) / 10 : std::round(hours)));
    return tr("in %1 d").arg(formatDecimal(std::round(hours / 12) / 2));
}

QString describeBriefly(const Forecast &forecast, Timestamp now)
{
    return forecast.likely ? describeFromNow(*forecast.likely, now)
                           : tr("%1 or later").arg(describeFromNow(forecast.earliest.value_or(now), now));
}

QString describeAsEstimate(const Forecast &forecast, Timestamp now)
{
    return forecast.likely
               ? tr("likely %1").arg(describeFromNow(*forecast.likely, now))
               : tr("%1 at the earliest").arg(describeFromNow(forecast.earliest.value_or(now), now));
}

QString describe(const Forecast &forecast, Timestamp now)
{
    QStringList sentences;
    if (forecast.likely && !forecast.usesHistory && forecast.usesLimits)
        sentences.append(tr("If the jobs before it run to their time limits, %1 %2.")
                             .arg(forecast.startsInPart ? tr("its first pods start") : tr("it starts"),
                                  describeFromNow(*forecast.likely, now)));
    else if (forecast.likely)
        sentences.append((forecast.startsInPart ? tr("Its first pods are likely to start %1.")
                                                : tr("It is likely to start %1."))
                             .arg(describeFromNow(*forecast.likely, now)));
    if (forecast.earliest && forecast.latest)
        sentences.append(
            tr("Expect it %1 at the earliest, and %2 at the latest.")
                .arg(describeFromNow(*forecast.earliest, now), describeFromNow(*forecast.latest, now)));
    else if (forecast.earliest || forecast.latest)
        sentences.append(
            (forecast.latest ? tr("Expect it %1 at the latest.") : tr("Expect it %1 at the earliest."))
                .arg(describeFromNow(forecast.latest.value_or(forecast.earliest.value_or(now)), now)));
    QStringList names;
    for (const Forecast::Predecessor &one : forecast.after)
        names.append(one.name);
    if (!names.isEmpty())
        sentences.append(tr("It probably gets in after the end of %1.").arg(names.join(u", ")));
    return plainLine(sentences.join(u' '));
}

QString describeBasis(const Forecast &forecast)
{
    QStringList sentences;
    if (forecast.usesHistory)
        sentences.append(
            forecast.usesLimits
                ? tr("The run times are those of similar jobs in history, within their declared limits.")
                : tr("The run times are those of similar jobs in history."));
    else
        sentences.append(forecast.usesLimits
                             ? tr("The run times are the jobs' declared limits, and a job may end sooner.")
                             : tr("It goes by the end of a back-off."));
    if (forecast.startsInPart)
        sentences.append(tr("The times are those of its first pods. The others would go on waiting."));
    if (forecast.holdersWithoutBasis > 0)
        sentences.append(tr("Nothing tells the run time of %1 that could make room, so it may start sooner.")
                             .arg(countOf(forecast.holdersWithoutBasis, "other job", "other jobs")));
    if (forecast.lacksHiddenJobs)
        sentences.append(
            tr("Jobs that your role cannot read are left out, so it may start much sooner or later."));
    else if (forecast.awaitsChecks)
        sentences.append(tr("Admission checks follow, and nothing tells how long they take."));
    else if (!forecast.latest)
        sentences.append(tr("It may also wait much longer than can be foreseen."));
    else
        sentences.append(forecast.isWidened
                             ? tr("The range is widened, since jobs have lately started later than forecast.")
                             : tr("Jobs that are submitted later could get in first."));
    return sentences.join(u' ');
}

QString explainNoForecast()
{
    return tr("There is no forecast of its start. A forecast needs jobs whose end would let it in within %1 "
              "days, and a time limit or similar jobs in history for each.")
        .arg(furthestForecast / 24h);
}

} // namespace batchscope
