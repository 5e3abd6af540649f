#pragma once

#include "models/support/clock.h"
#include "models/support/listenaddress.h"
#include "models/support/result.h"

#include <QTcpServer>
#include <QUrl>

#include <list>

namespace batchscope {

/// Serves one page over HTTP to clients that may be slow or misbehave, within the limits of docs/limits.md.
/// It runs in its thread's event loop, and destroying it closes every connection. It does not use
/// cpp-httplib, which can limit neither a request's time nor its size.
class PageServer : public QObject
{
    Q_OBJECT

public:
    struct Page {
        QByteArray path;
        QByteArray contentType;
        std::function<QByteArray()> render;
    };

    /// A client has `requestTime` from connecting to send its request, and three times as long to read the
    /// answer.
    explicit PageServer(Page page, Duration requestTime = 10s);
    ~PageServer() override;
    Q_DISABLE_COPY_MOVE(PageServer)

    /// Returns the page's URL.
    Result<QUrl> listen(const ListenAddress &address);

private:
    struct Client;

    void accept();
    void read(Client &client);
    QByteArray answerTo(const QByteArray &requestLine) const;
    void drop(Client &client);

    Page m_page;
    Duration m_requestTime;
    QTcpServer m_listener;
    std::list<Client *> m_clients; ///< The oldest first.
};

} // namespace batchscope
