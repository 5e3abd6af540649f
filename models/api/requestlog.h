#pragma once

#include <QElapsedTimer>
#include <QLoggingCategory>
#include <QUrl>

namespace batchscope {

/// Silent until a rule turns on its info messages, as --verbose does.
Q_DECLARE_LOGGING_CATEGORY(requestLogging)

/// Logs what became of one request, and how long that took since this object was made.
///
/// Headers, bodies and other text from a server are never logged, since a server may echo a credential. The
/// URL is logged without its user info, and without any query parameter that could hold a secret.
class RequestLog
{
public:
    RequestLog(const char *method, QUrl url);

    /// `status` is 0 where no HTTP answer came. `remark` must be a constant of ours.
    void note(int status, const char *remark = nullptr) const;

private:
    const char *m_method;
    QUrl m_url;
    QElapsedTimer m_sinceStart;
};

} // namespace batchscope
