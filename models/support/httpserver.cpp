#include "models/support/httpserver.h"

#include "models/support/platform/posix.h"

#include <httplib.h>

namespace batchscope {

HttpServer::HttpServer(Handler handler, size_t threads)
    : HttpServer(std::make_unique<httplib::Server>(), u"http"_s, std::move(handler), {}, threads)
{
}

HttpServer::HttpServer(std::unique_ptr<httplib::Server> server, const QString &scheme, Handler handler,
                       const ListenAddress &address, size_t threads)
    : m_server(std::move(server))
{
    m_server->new_task_queue = [threads] { return new httplib::ThreadPool(threads); };
    // An idle connection would hold up the shutdown for seconds.
    m_server->set_keep_alive_max_count(1);
    m_server->set_tcp_nodelay(true);
    m_server->Get(".*", std::move(handler));

    int listener = -1;
    // This replaces httplib's SO_REUSEPORT, which would let a second server share the port unnoticed.
    m_server->set_socket_options([&listener](int socket) {
        allowQuickRestart(socket);
        listener = socket;
    });
    const std::string host = address.host.toStdString();
    errno = EADDRNOTAVAIL;
    const int port = address.port == 0                            ? m_server->bind_to_any_port(host)
                     : m_server->bind_to_port(host, address.port) ? address.port
                                                                  : -1;
    if (port < 0) {
        m_url = fail(ErrorKind::Unavailable,
                     tr("Cannot listen on %1, port %2: %3.")
                         .arg(address.host, QString::number(address.port), qt_error_string(errno)));
        return;
    }
    // httplib's backlog of five would drop part of a client's first burst, for a second each time.
    allowLongestBacklog(listener);
    m_url->setScheme(scheme);
    m_url->setHost(address.host);
    m_url->setPort(port);
    m_thread = std::thread([this] { m_server->listen_after_bind(); });
    // Wait until the server runs, because stop() does nothing before that.
    while (!m_server->is_running())
        std::this_thread::yield();
}

HttpServer::~HttpServer()
{
    m_server->stop();
    if (m_thread.joinable())
        m_thread.join();
}

} // namespace batchscope
