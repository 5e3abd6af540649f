#include "models/simulation/runtimes.h"

#include <array>
#include <cmath>

namespace batchscope {

namespace {

struct Likeness {
    QString key;
    size_t fewestRuns = 0;
};

/// The keys of the groups of runs that resemble the job, the most similar group first.
std::array<Likeness, 3> likenessesOf(const JobTraits &job)
{
    const QString inNamespace = job.resource + u' ' + job.namespaceName;
    return {Likeness{inNamespace + u' ' + stemOf(job.name), 3},
            {inNamespace, 5},
            {job.queue.isEmpty() ? QString() : job.resource + u'/' + job.queue, 5}};
}

} // namespace

QString stemOf(const QString &name)
{
    // Kubernetes makes the five random characters of a name without vowels.
    const auto isSerial = [](QStringView word) {
        constexpr qsizetype randomLength = 5;
        return std::ranges::any_of(word, [](QChar one) { return one.isDigit(); }) ||
               (word.size() == randomLength &&
                std::ranges::none_of(word, [](QChar one) { return QStringView(u"aeiouy").contains(one); }));
    };
    QString stem;
    for (const QStringView word : QStringView(name).tokenize(u'-')) {
        // The first word stays even if it has digits, as "gpt2" or "t5" do.
        if (stem.isEmpty() || !isSerial(word))
            stem.append(word).append(u'-');
    }
    return stem;
}

Duration RunLengths::at(double share) const
{
    // Each known run gets an equal part of the distribution. One more part, the tail, stands for a run unlike
    // any of them.
    const double place = share * double(longer.size() + 1);
    if (size_t(place) < longer.size())
        return longer[size_t(place)];
    constexpr double tailIndex = 1.5;
    // The tail is a Pareto distribution that starts from the median run. If it started from the longest, one
    // outlier would delay the forecasts of every long line.
    const Duration middle = longer.empty() ? elapsed : longer[longer.size() / 2];
    return std::chrono::duration_cast<Duration>(middle /
                                                std::pow(1 - (place - double(longer.size())), 1 / tailIndex));
}

RunTimes::RunTimes(const std::vector<PastRun> &runs)
{
    for (const PastRun &run : runs) {
        for (const Likeness &likeness : likenessesOf(run))
            m_lengths[likeness.key].push_back(run.length);
    }
    m_lengths.remove(QString());

    for (std::vector<Duration> &lengths : m_lengths)
        std::ranges::sort(lengths);
}

std::optional<RunLengths> RunTimes::lengthsFor(const JobTraits &job, Duration elapsed) const
{
    for (const Likeness &likeness : likenessesOf(job)) {
        const auto lengths = m_lengths.constFind(likeness.key);
        // A job that has run over twice as long as the group's longest run does not resemble the group.
        if (lengths != m_lengths.cend() && lengths->size() >= likeness.fewestRuns &&
            elapsed <= 2 * lengths->back())
            return RunLengths{{std::ranges::upper_bound(*lengths, elapsed), lengths->end()}, elapsed};
    }
    return std::nullopt;
}

} // namespace batchscope
