#include "models/history/objectevent.h"

#include <cmath>

namespace batchscope {

Labels inDurationBucket(const Labels &labels, Duration duration)
{
    constexpr double growth = 1.2;
    const double seconds = toSeconds(duration);
    if (seconds < 1)
        return inBucket(labels, 0, 1);
    const double upTo = std::pow(growth, std::ceil(std::log(seconds) / std::log(growth)));
    return inBucket(labels, upTo / growth, upTo);
}

std::vector<Observation> observationsOf(const ObjectEvent &event)
{
    Labels labels{{u"resource"_s, event.resource}, {u"job_namespace"_s, event.namespaceName}};
    const auto one = [&](const QString &metric, const Labels &with) {
        return Observation{metric, with, Observation::Kind::Increase, 1, {event.at, event.at}};
    };

    std::vector<Observation> observations;
    if (event.waited) {
        const auto metric = event.objects == u"workloads" ? metric::admissionWait
                            : event.event == u"started"   ? metric::timeToStart
                                                          : metric::timeToFinish;
        observations.push_back(one(metric, inDurationBucket(labels, *event.waited)));
    }
    if (!event.managed.isEmpty())
        labels.insert(u"managed"_s, event.managed);
    if (!event.reason.isEmpty())
        labels.insert(u"reason"_s, event.reason);
    observations.push_back(one(metric::counting(event.objects, event.event), labels));
    return observations;
}

} // namespace batchscope
