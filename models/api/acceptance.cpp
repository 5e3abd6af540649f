#include "models/api/acceptance.h"

#include "models/api/apiclient.h"
#include "models/api/pacing.h"
#include "models/support/background.h"

#include <QEventLoop>

namespace batchscope {

Result<void> checkAccepted(const Context &context, ApiRequest request)
{
    QEventLoop loop;
    Result<void> outcome = fail(ErrorKind::Unreachable, tr("Batchscope ended before the server answered."));
    ApiClient client(context, {}, systemNow);
    request.answerWithin = request.longestSilence = Pacing().probeTimeout;
    const std::unique_ptr<ApiCall> call =
        client.send(std::move(request), {[&](const Result<ApiResponse> &response) {
                        outcome = response.map([](const ApiResponse &) {});
                        loop.quit();
                    }});
    QTimer stopCheck;
    stopCheck.callOnTimeout(&loop, [&loop] {
        if (isShuttingDown())
            loop.quit();
    });
    stopCheck.start(50ms);
    loop.exec();
    return outcome;
}

Result<void> checkAcceptedByCluster(const Context &context)
{
    if (context.cluster.server.scheme() != u"https")
        return fail(tr("%1 has no TLS, so no secret is sent to it.").arg(context.cluster.server.toString()));
    // Anybody may read /version. Every user may read /apis, and an anonymous client may not.
    return checkAccepted(context, {u"/apis"_s});
}

} // namespace batchscope
