#include "models/api/exchange.h"

#include "models/api/failures.h"
#include "models/api/trust.h"
#include "models/support/format.h"
#include "models/support/limits.h"

#include <QDeadlineTimer>
#include <QMetaEnum>
#include <QThread>

namespace batchscope {
namespace {

constexpr qsizetype chunkBytes = qsizetype(64) * 1024;
constexpr qsizetype errorBodyBytes = qsizetype(16) * 1024;

/// Sets Accept-Encoding, which makes Qt leave the body packed for us to unpack. Qt would unpack a list twice,
/// once only to count its bytes, and buffer ten megabytes of each list meanwhile.
QNetworkRequest withEncoding(QNetworkRequest http, const Cluster &cluster)
{
    http.setRawHeader("Accept-Encoding", cluster.disableCompression ? "identity" : "gzip");
    return http;
}

Error unpackingFailure(const Error &error)
{
    return {ErrorKind::Unavailable, tr("The server's answer cannot be unpacked. %1").arg(error.message)};
}

} // namespace

Exchange::Exchange(std::shared_ptr<QNetworkAccessManager> manager, const QNetworkRequest &http,
                   const ApiRequest &request, Cluster cluster, ApiHandlers handlers)
    : m_manager(std::move(manager)),
      m_log(request.body.isEmpty() ? "GET" : "POST", http.url()),
      m_isWatch(request.kind == RequestKind::Watch),
      m_reply(request.body.isEmpty() ? m_manager->get(withEncoding(http, cluster))
                                     : m_manager->post(withEncoding(http, cluster), request.body)),
      m_cluster(std::move(cluster)),
      m_handlers(std::move(handlers)),
      m_longestSilence(request.longestSilence)
{
    // Without a bound, Qt would take in a fast server's whole answer while we decode its start.
    m_reply->setReadBufferSize(4 * limits::mebibyte);

    connect(m_reply, &QNetworkReply::sslErrors, this, [this](const auto &errors) { m_tlsErrors = errors; });
    // Qt sends nothing on a new connection until this has returned.
    connect(m_reply, &QNetworkReply::encrypted, this, &Exchange::refuseStranger);
    // Check again here, because `encrypted` is not emitted for a connection that Qt opened in advance.
    connect(m_reply, &QNetworkReply::metaDataChanged, this, [this] {
        if (!refuseStranger())
            noteOpened();
    });
    connect(m_reply, &QNetworkReply::readyRead, this, [this] {
        if (!m_nextSlice.isActive())
            pump();
    });
    connect(m_reply, &QNetworkReply::finished, this, &Exchange::pump);
    m_nextSlice.setSingleShot(true);
    m_nextSlice.callOnTimeout(this, &Exchange::pump);

    m_silence.setSingleShot(true);
    m_silence.start(request.answerWithin);
    m_silence.callOnTimeout(this, [this] {
        finish(fail(ErrorKind::Unreachable,
                    tr("%1 did not answer within %2.")
                        .arg(m_cluster.server.toString(), formatAge(m_silence.intervalAsDuration()))));
    });
}

Exchange::~Exchange()
{
    if (m_handlers.onDone)
        m_log.note(status(), "cancelled");
    m_reply->disconnect(this);
    m_reply->abort();
    m_reply->deleteLater();
}

int Exchange::status() const
{
    return m_reply->attribute(QNetworkRequest::HttpStatusCodeAttribute).toInt();
}

QUrl Exchange::redirectTarget() const
{
    const QUrl target = m_reply->attribute(QNetworkRequest::RedirectionTargetAttribute).toUrl();
    return target.isEmpty() ? target : m_reply->url().resolved(target);
}

bool Exchange::refuseStranger()
{
    // An answer without a certificate is a proxy's refusal to connect.
    const QSslCertificate certificate = m_reply->sslConfiguration().peerCertificate();
    if (m_cluster.insecure || certificate.isNull() || isIssuedFor(certificate, m_cluster))
        return false;
    m_metStranger = true;
    finish(fail(trustFailure({QSslError(QSslError::HostNameMismatch)}, {certificate}, m_cluster)));
    return true;
}

void Exchange::noteOpened()
{
    if (!isSuccess() || m_opened)
        return;
    m_opened = true;
    m_silence.start(m_longestSilence);
    if (m_isWatch)
        m_log.note(status(), "opened");
    if (m_handlers.onOpened)
        m_handlers.onOpened(m_reply->rawHeader("Content-Type"));
}

void Exchange::pump()
{
    noteOpened();
    m_silence.start();
    const Result<bool> drained = drain();
    if (!drained)
        finish(fail(drained.error()));
    else if (!*drained)
        m_nextSlice.start(0);
    else if (m_reply->isFinished())
        finish(outcome());
}

Result<QByteArray> Exchange::readChunk()
{
    if (!m_gzip && m_reply->rawHeader("Content-Encoding").compare("gzip", Qt::CaseInsensitive) == 0)
        m_gzip.emplace(*m_reply);
    return m_gzip ? m_gzip->read(chunkBytes).map_error(unpackingFailure) : m_reply->read(chunkBytes);
}

Result<bool> Exchange::drain()
{
    // Read in slices of time, so that a list of hundreds of megabytes delays neither smaller lists nor the
    // publishing of analyses.
    for (const QDeadlineTimer slice(20ms); m_reply->isOpen();) {
        if (slice.hasExpired())
            return false;
        const Result<QByteArray> read = readChunk();
        // If an error's body cannot be unpacked, report the HTTP status. A proxy may have replaced that body
        // with its own page.
        if (!read)
            return fail(isSuccess() ? read.error() : refusal());
        const QByteArray &chunk = *read;
        if (chunk.isEmpty())
            break;
        if (isSuccess() && m_handlers.onData) {
            if (Result<void> taken = m_handlers.onData(viewOf(chunk)); !taken)
                return fail(taken.error());
            continue;
        }
        m_body += chunk;
        if (!isSuccess() && m_body.size() > errorBodyBytes)
            return fail(refusal());
        if (m_body.size() > limits::replyBytes)
            return fail(tr("The server's answer is larger than the limit of %1.")
                            .arg(formatBytes(limits::replyBytes)));
    }
    return true;
}

Error Exchange::refusal() const
{
    return httpFailure(status(), m_body.left(errorBodyBytes), m_reply->rawHeader("Retry-After"));
}

Result<ApiResponse> Exchange::outcome()
{
    constexpr int notModified = 304;
    if (status() == notModified)
        return ApiResponse{.notModified = true};
    if (const QUrl target = redirectTarget(); !target.isEmpty())
        return fail(redirectFailure(target, m_cluster));
    const bool proxyRefused = m_reply->error() == QNetworkReply::ProxyAuthenticationRequiredError;
    if (status() != 0 && !isSuccess() && !proxyRefused)
        return fail(refusal());
    // A cut connection comes with status 200 and half a body.
    if (m_reply->error() != QNetworkReply::NoError)
        return fail(transportFailure(*m_reply, m_tlsErrors, m_cluster, m_manager->proxy()));
    if (const Result<void> whole = m_gzip ? m_gzip->finish() : Result<void>(); !whole)
        return fail(unpackingFailure(whole.error()));

    return ApiResponse{false, m_body, m_reply->rawHeader("ETag"), serverTime()};
}

std::optional<Timestamp> Exchange::serverTime() const
{
    const QByteArray date = m_reply->rawHeader("Date").replace("GMT", "+0000");
    const QDateTime time = QDateTime::fromString(QString::fromLatin1(date), Qt::RFC2822Date);
    return time.isValid() ? std::optional(toTimestamp(time)) : std::nullopt;
}

void Exchange::logEnd(const Result<ApiResponse> &result) const
{
    const bool statusTellsAll = result || (status() != 0 && !isSuccess());
    if (statusTellsAll)
        m_log.note(status());
    else if (m_reply->error() != QNetworkReply::NoError)
        m_log.note(status(), QMetaEnum::fromType<QNetworkReply::NetworkError>().valueToKey(m_reply->error()));
    else
        m_log.note(status(), result.error().kind == ErrorKind::Unreachable ? "timed out" : "abandoned");
}

void Exchange::finish(const Result<ApiResponse> &result)
{
    logEnd(result);
    m_reply->disconnect(this);
    m_silence.stop();
    m_nextSlice.stop();
    // The handler destroys this object, so it runs from a copy and nothing follows it.
    std::exchange(m_handlers.onDone, {})(result);
}

} // namespace batchscope
