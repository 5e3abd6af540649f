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
        /// The last one will do, so that asking whether a lost server is back opens no browser.
        Any,
    };

    Authenticator(Context context, PluginRun run, Clock clock);
    ~Authenticator() override;

    /// Nothing while a credential is being obtained; `changed` follows.
    std::optional<Result<Credential>> credential(Freshness freshness);

    /// Counts up with each credential obtained.
    int generation() const { return m_generation; }
    /// Empty if there is none.
    Credential lastCredential() const;
    /// The next request obtains a credential anew, even from a plugin that has failed.
    void forget();

    void noteAccepted(int generation);
    /// Returns whether the request is worth sending again. None is sent a third time.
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
    bool m_replacesRefused = false; ///< It was obtained after a 401, and no request has passed with it.
    bool m_pluginSpent = false;
    std::stop_source m_stop;
    std::unique_ptr<QThread> m_obtaining;
};

} // namespace batchscope
