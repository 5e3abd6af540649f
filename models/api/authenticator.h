#pragma once

#include "models/credentials/credential.h"

#include <QObject>
#include <QThread>

namespace batchscope {

/// Keeps one context's credential current, and decides when it may be renewed.
/// A plugin that failed, or whose fresh credential was refused, does not run again until `forget` is called.
class Authenticator : public QObject
{
    Q_OBJECT

public:
    enum class Freshness {
        Current,
        /// The last credential will do, even if it has expired. A probe of a lost server then runs no plugin,
        /// which might open a browser.
        Any,
    };

    Authenticator(Context context, PluginRun run, Clock clock);
    ~Authenticator() override;

    /// Returns the credential, and starts to obtain a new credential if that is due. Empty while it is being
    /// obtained, in which case `changed` follows.
    std::optional<Result<Credential>> credential(Freshness freshness);

    /// Counts up with each credential obtained.
    int generation() const { return m_generation; }
    /// The credential that was obtained last. Its members are empty if there is none.
    Credential lastCredential() const;
    /// The next request obtains a credential anew, even from a plugin that has failed.
    void forget();

    void noteAccepted(int generation);
    /// Notes a 401 for the credential of that generation, and returns whether to send the request again. No
    /// request is sent a third time.
    bool noteRefused(int generation, bool wasResent);

signals:
    void changed();
    void pluginSpoke(const QString &text);

private:
    bool isDue(Freshness freshness) const;
    void obtain();

    Context m_context;
    PluginRun m_run;
    Clock m_clock;
    std::optional<Result<Credential>> m_current;
    Timestamp m_obtainedAt;
    int m_generation = 0;
    /// The credential was obtained after a 401, and no request has succeeded with it yet.
    bool m_replacesRefused = false;
    bool m_pluginSpent = false;
    std::stop_source m_stop;
    std::unique_ptr<QThread> m_obtaining;
};

} // namespace batchscope
