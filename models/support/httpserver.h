#pragma once

#include "models/support/listenaddress.h"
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

/// Answers the demo's GETs, each on a thread of its own, since a watch holds one.
class HttpServer
{
public:
    using Handler = std::function<void(const httplib::Request &, httplib::Response &)>;

    /// With a certificate and key file it speaks HTTPS.
    explicit HttpServer(Handler handler, const QString &certificateFile = {}, const QString &keyFile = {},
                        const ListenAddress &address = {});
    /// Waits for the handlers that still run.
    ~HttpServer();
    Q_DISABLE_COPY_MOVE(HttpServer)

    const Result<QUrl> &url() const { return m_url; }

private:
    std::unique_ptr<httplib::Server> m_server;
    Result<QUrl> m_url;
    std::thread m_thread;
};

} // namespace batchscope
