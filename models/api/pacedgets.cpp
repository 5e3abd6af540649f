#include "models/api/pacedgets.h"

namespace batchscope {

PacedGets::PacedGets(ApiClient &client, std::vector<ApiRequest> requests, Duration spacing, OnAnswer onAnswer,
                     std::function<void()> onDone)
    : m_client(client),
      m_requests(std::move(requests)),
      m_onAnswer(std::move(onAnswer)),
      m_onDone(std::move(onDone))
{
    m_pace.setTimerType(Qt::PreciseTimer);
    m_pace.callOnTimeout([this] { step(); });
    m_pace.start(std::max<Duration>(spacing, 1ms));
}

void PacedGets::step()
{
    constexpr size_t mostInFlight = 2;
    if (m_next < m_requests.size() && m_inFlight.size() < mostInFlight) {
        const size_t index = m_next++;
        m_inFlight[index] =
            m_client.send(m_requests[index], {[this, index](const Result<ApiResponse> &response) {
                              m_inFlight.erase(index);
                              if (!m_onAnswer(index, response))
                                  m_next = m_requests.size();
                          }});
    } else if (m_inFlight.empty()) {
        m_pace.stop();
        std::exchange(m_onDone, {})();
    }
}

} // namespace batchscope
