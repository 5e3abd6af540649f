#include "models/demo/loopbackserver.h"

#include <httplib.h>

#include <future>
#include <list>

namespace batchscope {
namespace {

class ThreadPerConnection : public httplib::TaskQueue
{
public:
    void enqueue(std::function<void()> task) override
    {
        m_running.remove_if([](const std::future<void> &one) {
            return one.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
        });
        m_running.push_back(std::async(std::launch::async, std::move(task)));
    }

    void shutdown() override { m_running.clear(); }

private:
    std::list<std::future<void>> m_running;
};

} // namespace

LoopbackServer::LoopbackServer(Handler handler, const QString &certificateFile, const QString &keyFile)
{
    const bool secure = !certificateFile.isEmpty();
    if (secure)
        m_server =
            std::make_unique<httplib::SSLServer>(qUtf8Printable(certificateFile), qUtf8Printable(keyFile));
    else
        m_server = std::make_unique<httplib::Server>();
    m_server->new_task_queue = [] { return new ThreadPerConnection; };
    // An idle connection would hold up the shutdown for seconds.
    m_server->set_keep_alive_max_count(1);
    m_server->set_tcp_nodelay(true);
    m_server->Get(".*", std::move(handler));

    int listener = -1;
    m_server->set_socket_options([&listener](int socket) { listener = socket; });
    const int port = m_server->bind_to_any_port("127.0.0.1");
    if (port < 0) {
        m_url = fail(ErrorKind::Unavailable, tr("Cannot listen on 127.0.0.1."));
        return;
    }
    // httplib's backlog of five would drop part of a client's first burst, for a second each time.
    ::listen(listener, SOMAXCONN);
    m_url = QUrl(u"%1://127.0.0.1:%2"_s.arg(secure ? u"https"_s : u"http"_s).arg(port));
    m_thread = std::thread([this] { m_server->listen_after_bind(); });
    // stop() does nothing until then.
    while (!m_server->is_running())
        std::this_thread::yield();
}

LoopbackServer::~LoopbackServer()
{
    m_server->stop();
    if (m_thread.joinable())
        m_thread.join();
}

} // namespace batchscope
