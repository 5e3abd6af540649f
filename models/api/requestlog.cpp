#include "models/api/requestlog.h"

#include "models/support/text.h"

#include <QUrlQuery>

namespace batchscope {

Q_LOGGING_CATEGORY(requestLogging, "batchscope.requests", QtWarningMsg)

namespace {

/// The URL without anything secret. It is percent-encoded, so a name that a server chose cannot put a control
/// character into the log.
QString loggableUrl(const QUrl &url)
{
    // An operator's own URL may carry a secret in any other parameter, or in that parameter's name.
    static const QStringList harmless{u"fieldSelector"_s, u"labelSelector"_s, u"limit"_s, u"ports"_s,
                                      u"watch"_s};
    QStringList parameters;
    for (const auto &[name, value] : QUrlQuery(url).queryItems(QUrl::FullyEncoded)) {
        if (harmless.contains(name))
            parameters.append(name + u'=' + value);
    }
    QString text = url.adjusted(QUrl::RemoveUserInfo | QUrl::RemoveQuery | QUrl::RemoveFragment)
                       .toString(QUrl::FullyEncoded);
    if (!parameters.isEmpty())
        text += u'?' + parameters.join(u'&');
    return text;
}

} // namespace

RequestLog::RequestLog(const char *method, QUrl url) : m_method(method), m_url(std::move(url))
{
    m_sinceStart.start();
}

void RequestLog::note(int status, const char *remark) const
{
    if (!requestLogging().isInfoEnabled())
        return;
    QString outcome = status > 0 ? QString::number(status) : u"no answer"_s;
    if (remark)
        outcome += u" (%1)"_s.arg(QLatin1StringView(remark));
    qCInfo(requestLogging, "%s %s %s in %lld ms", m_method, qUtf8Printable(loggableUrl(m_url)),
           qUtf8Printable(outcome), m_sinceStart.elapsed());
}

} // namespace batchscope
