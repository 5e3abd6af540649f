#pragma once

#include "models/api/apiclient.h"
#include "models/api/request.h"
#include "models/support/result.h"

#include <map>

namespace batchscope {

/// Many small requests, two at a time and no faster than a set pace. Destroying it cancels the rest.
class PacedGets
{
public:
    /// Takes the answer to one request. Returns whether to send the remaining requests.
    using OnAnswer = std::function<bool(size_t index, const Result<ApiResponse> &)>;

    /// No handler runs before this returns. Only `onDone` may destroy the object.
    PacedGets(ApiClient &client, std::vector<ApiRequest> requests, Duration spacing, OnAnswer onAnswer,
              std::function<void()> onDone);

private:
    void step();

    ApiClient &m_client;
    std::vector<ApiRequest> m_requests;
    OnAnswer m_onAnswer;
    std::function<void()> m_onDone;
    size_t m_next = 0;
    std::map<size_t, std::unique_ptr<ApiCall>> m_inFlight;
    QTimer m_pace;
};

} // namespace batchscope
