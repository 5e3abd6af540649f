#include "models/api/authenticator.h"

namespace batchscope {

Authenticator::Authenticator(Context context, PluginRun run, Clock clock)
    : m_context(std::move(context)), m_run(std::move(run)), m_clock(std::move(clock))
{
    m_run.stop = m_stop.get_token();
    m_run.onProgress = [this](const QString &text) {
        QMetaObject::invokeMethod(this, [this, text] { emit pluginSpoke(text); });
    };
}

Authenticator::~Authenticator()
{
    m_stop.request_stop();
    if (m_obtaining)
        m_obtaining->wait();
}

std::optional<Result<Credential>> Authenticator::credential(Freshness freshness)
{
    if (!m_obtaining && isDue(freshness))
        obtain();
    const bool lastWillDo = freshness == Freshness::Any && m_current && m_current->has_value();
    return m_obtaining && !lastWillDo ? std::nullopt : m_current;
}

bool Authenticator::isDue(Freshness freshness) const
{
    if (!m_current)
        return true;
    const Duration age = std::chrono::abs(m_clock() - m_obtainedAt);
    if (!m_context.user.usesPlugin())
        return age >= (m_current->has_value() ? Duration(1min) : Duration(2s));
    if (m_pluginSpent || freshness == Freshness::Any)
        return false;
    // A plugin that hands out expired credentials must not run for every request.
    const std::optional<Timestamp> &expires = (*m_current)->expires;
    return expires && m_clock() >= *expires && (*expires > m_obtainedAt || age >= 10s);
}

void Authenticator::obtain()
{
    m_obtaining.reset(QThread::create([this] {
        QMetaObject::invokeMethod(this, [this, credential = obtainCredential(m_context, m_run)] {
            m_obtaining->wait();
            m_obtaining.reset();
            m_current = credential;
            m_obtainedAt = m_clock();
            m_pluginSpent = !credential && m_context.user.usesPlugin();
            ++m_generation;
            emit changed();
        });
    }));
    m_obtaining->start();
}

Credential Authenticator::lastCredential() const
{
    return m_current ? m_current->value_or(Credential()) : Credential();
}

void Authenticator::forget()
{
    m_current.reset();
    m_pluginSpent = false;
    m_replacesRefused = false;
}

void Authenticator::noteAccepted(int generation)
{
    if (generation == m_generation && !m_obtaining && !m_pluginSpent)
        m_replacesRefused = false;
}

bool Authenticator::noteRefused(int generation, bool wasResent)
{
    if (generation != m_generation || m_obtaining)
        return !wasResent;
    if (m_context.user.usesPlugin() && (m_replacesRefused || wasResent))
        m_pluginSpent = true;
    if (m_pluginSpent || wasResent)
        return false;
    m_replacesRefused = true;
    m_current.reset();
    obtain();
    return true;
}

} // namespace batchscope
