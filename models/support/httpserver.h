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

/// Answers the demo's GETs from a pool of threads. A watch holds its thread for as long as it is open, and a
/// request waits while no thread is free.
class HttpServer
{
public:
    using Handler = std::function<void(const httplib::Request &, httplib::Response &)>;

    static constexpr size_t usualThreads = 64;

    /// Listens on a free port of this computer, with plain HTTP.
    explicit HttpServer(Handler handler, size_t threads = usualThreads);
    /// Waits for the handlers that still run.
    ~HttpServer();
    Q_DISABLE_COPY_MOVE(HttpServer)

    const Result<QUrl> &url() const { return m_url; }

protected:
    HttpServer(std::unique_ptr<httplib::Server> server, const QString &scheme, Handler handler,
               const ListenAddress &address, size_t threads);

private:
    std::unique_ptr<httplib::Server> m_server;
    Result<QUrl> m_url;
    std::thread m_thread;
};

} // namespace batchscope
