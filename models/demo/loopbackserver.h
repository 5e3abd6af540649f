#pragma once

#include "models/support/result.h"

#include <QUrl>

#include <functional>
#include <memory>
#include <thread>

namespace httplib {
struct Request;
struct Response;
class Server;
} // namespace httplib

namespace batchscope {

/// Answers GETs on a free port of 127.0.0.1, each on a thread of its own, since a watch holds one.
class LoopbackServer
{
public:
    using Handler = std::function<void(const httplib::Request &, httplib::Response &)>;

    /// With a certificate and key file it speaks HTTPS.
    explicit LoopbackServer(Handler handler, const QString &certificateFile = {},
                            const QString &keyFile = {});
    /// Waits for the handlers that still run.
    ~LoopbackServer();
    Q_DISABLE_COPY_MOVE(LoopbackServer)

    const Result<QUrl> &url() const { return m_url; }

private:
    std::unique_ptr<httplib::Server> m_server;
    Result<QUrl> m_url;
    std::thread m_thread;
};

} // namespace batchscope
