#include "models/simulation/future.h"

#include <queue>

namespace batchscope {

namespace {

/// One play through time.
class Future
{
public:
    Future(Play play, const std::vector<Lifetime> &lifetimes, const std::vector<bool> &awaited,
           const FutureDraw &draw);

    std::vector<FutureStart> run();

private:
    struct Event {
        Timestamp at;
        int contender = 0;
        int attempt =
            /// The attempt that ends. The event is ignored if an eviction has ended that attempt already.
            /// Negative for the end of a back-off.
            0;

        auto operator<=>(const Event &) const = default;
    };
    struct Life {
        int attempt = 0;
        bool isRunning = false;
    };

    double shareFor(int contender) const;
    void expectEnd(int contender, std::optional<Timestamp> at);
    /// Applies the next `most` events, and any others at the same time as the last of them. Returns their
    /// mean time. Empty if no event is left.
    std::optional<Timestamp> takeEvents(qint64 most);
    FutureStart startAfter(const Predecessors::Contenders &ended) const;
    void note(const std::vector<Play::Happening> &happenings);

    Play m_play;
    const std::vector<Lifetime> &m_lifetimes;
    std::vector<bool> m_awaited;
    const FutureDraw &m_draw;
    Timestamp m_now;
    qint64 m_awaitedCount;
    std::vector<Life> m_lives;
    std::priority_queue<Event, std::vector<Event>, std::greater<>> m_events;
    Predecessors m_predecessors;
    std::vector<FutureStart> m_starts;
    qint64 m_ends = 0;
};

Future::Future(Play play, const std::vector<Lifetime> &lifetimes, const std::vector<bool> &awaited,
               const FutureDraw &draw)
    : m_play(std::move(play)),
      m_lifetimes(lifetimes),
      m_awaited(awaited),
      m_draw(draw),
      m_now(m_play.cast().diagnosis().now()),
      m_awaitedCount(std::count(awaited.begin(), awaited.end(), true)),
      m_lives(lifetimes.size()),
      m_starts(lifetimes.size())
{
    const Cast &cast = m_play.cast();
    for (int contender = 0; contender < cast.size(); ++contender) {
        const Lifetime &life = lifetimes[size_t(contender)];
        m_lives[size_t(contender)].isRunning = life.startedAt.has_value();
        expectEnd(contender, life.presentEnd(shareFor(contender)));
        if (const QueueEntry *entry = cast[contender].entry;
            cast[contender].waitsForQuota() && entry->rare->retryAt > m_now)
            m_events.push({entry->rare->retryAt.value_or(m_now), contender, -1});
    }
}

/// The point, from 0 to 1, in the contender's distribution of run times that this future uses. The
/// distribution is cut into one slice for each future. Each contender gets each slice once, in an order of
/// its own.
double Future::shareFor(int contender) const
{
    const size_t seed = m_lifetimes[size_t(contender)].seed;
    const auto count = size_t(m_draw.count);
    const size_t step = 1 + seed / count % std::max(count - 1, size_t(1));
    constexpr size_t finest = 1024;
    const double within = (double(qHash(m_draw.index, seed) % finest) + 0.5) / finest;
    return (double((seed % count + step * size_t(m_draw.index)) % count) + within) / double(count);
}

void Future::expectEnd(int contender, std::optional<Timestamp> at)
{
    if (at)
        m_events.push({std::max(*at, m_now + 1s), contender, m_lives[size_t(contender)].attempt});
}

std::optional<Timestamp> Future::takeEvents(qint64 most)
{
    Duration sum{};
    qint64 taken = 0;
    for (Timestamp last; !m_events.empty() && (taken < most || m_events.top().at == last); m_events.pop()) {
        const Event event = m_events.top();
        Life &life = m_lives[size_t(event.contender)];
        if (event.attempt < 0) {
            m_play.join(event.contender);
        } else if (event.attempt == life.attempt) {
            life = {life.attempt + 1};
            m_predecessors.noteQuotaOf(event.contender, m_play);
            m_predecessors.noteNodesOf(event.contender, m_play.end(event.contender));
            m_awaitedCount -= m_awaited[size_t(event.contender)] ? 1 : 0;
            m_awaited[size_t(event.contender)] = false;
            ++m_ends;
        } else {
            continue;
        }
        last = event.at;
        sum += event.at - m_now;
        ++taken;
    }
    return taken == 0 ? std::nullopt : std::optional(m_now + std::max(Duration(sum / taken), Duration()));
}

FutureStart Future::startAfter(const Predecessors::Contenders &ended) const
{
    FutureStart start{m_now, ended};
    for (const int contender : ended) {
        const Lifetime &life = m_lifetimes[size_t(contender)];
        const FutureStart &earlier = m_starts[size_t(contender)];
        start.usesHistory |= earlier.usesHistory || life.lengths;
        start.usesLimits |=
            earlier.usesLimits || (life.limit && (!life.lengths || life.lengths->canReach(*life.limit)));
        start.couldBeAnyTimeSooner |= earlier.couldBeAnyTimeSooner || !life.lengths;
    }
    return start;
}

void Future::note(const std::vector<Play::Happening> &happenings)
{
    using enum Play::Happening::Kind;
    QSet<int> admitted;
    for (const Play::Happening &happening : happenings) {
        const int contender = happening.contender;
        Life &life = m_lives[size_t(contender)];
        if (happening.kind == Evicted)
            life = {life.attempt + 1};
        if (happening.kind == Admitted)
            admitted.insert(contender);
        if (happening.kind != Started)
            continue;
        if (!std::exchange(life.isRunning, true))
            expectEnd(contender, m_lifetimes[size_t(contender)].endIfStartedAt(m_now, shareFor(contender)));
        if (m_awaited[size_t(contender)]) {
            m_awaited[size_t(contender)] = false;
            --m_awaitedCount;
            m_starts[size_t(contender)] =
                startAfter(m_predecessors.of(contender, admitted.contains(contender), m_play));
            m_starts[size_t(contender)].isPartial = m_play.seating().wantsNodes(contender);
        }
    }
    for (const Play::Happening &happening : happenings)
        m_predecessors.forgetWhatWentTo(happening.contender, m_play);
}

/// Settles the play after each job's end. Where that would take too long, later ends are taken several at a
/// time, at their mean time.
std::vector<FutureStart> Future::run()
{
    constexpr qint64 endsTakenSingly = 100;
    constexpr qint64 smallestShareAtOnce = 2;
    const Timestamp horizon = m_now + furthestForecast;
    const qint64 effortAtStart = m_play.effort();
    m_play.reconsiderAll();
    note(m_play.settle(m_now));
    for (qint64 atOnce = 1; m_awaitedCount > 0 && !m_draw.stop.stop_requested();) {
        const qint64 effort = m_play.effort();
        const std::optional<Timestamp> next = takeEvents(atOnce);
        if (!next || *next > horizon || effort - effortAtStart > m_draw.mostEffort)
            break;
        m_now = *next;
        note(m_play.settle(m_now));

        const qint64 effortLeft = std::max(m_draw.mostEffort - (m_play.effort() - effortAtStart), qint64(1));
        const bool isEarly = m_ends < endsTakenSingly && effortLeft > m_draw.mostEffort * 7 / 8;
        atOnce = isEarly ? 1
                         : std::clamp(2 * (m_play.effort() - effort) * m_awaitedCount / effortLeft, qint64(1),
                                      std::max(qint64(m_events.size()) / smallestShareAtOnce, qint64(1)));
    }
    return std::move(m_starts);
}

} // namespace

std::vector<FutureStart> playFuture(Play play, const std::vector<Lifetime> &lifetimes,
                                    const std::vector<bool> &awaited, const FutureDraw &draw)
{
    return Future(std::move(play), lifetimes, awaited, draw).run();
}

} // namespace batchscope
