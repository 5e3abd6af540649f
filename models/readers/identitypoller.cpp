#include "models/readers/identitypoller.h"

namespace batchscope {

IdentityPoller::IdentityPoller(const ReadEnvironment &environment, Snapshot &snapshot)
    : Poller(environment,
             {.name = u"namespaces"_s,
              .purpose = tr("Which contexts are one cluster"),
              .permission = tr("get the namespace kube-system"),
              .optional = true},
             environment.pacing.configurationEvery),
      m_snapshot(snapshot)
{
}

void IdentityPoller::verify()
{
    if (!m_isSettled || m_snapshot.clusterId.isEmpty())
        return;
    m_isSettled = false;
    readAgain();
}

void IdentityPoller::pause(const Error &reason, std::optional<Timestamp> lastContact)
{
    m_isSettled = false;
    m_failures = 0;
    Poller::pause(reason, lastContact);
}

void IdentityPoller::read()
{
    get({u"/api/v1/namespaces/kube-system"_s}, [this](const Result<JsonValue> &object, const ApiResponse &) {
        note(object.map([](const JsonValue &system) { return system["metadata"]["uid"].string(); }));
    });
}

void IdentityPoller::note(const Result<QString> &id)
{
    const QString seen = id.value_or(QString());
    if (!seen.isEmpty() && !m_snapshot.clusterId.isEmpty() && seen != m_snapshot.clusterId) {
        m_isSettled = false;
        emit replaced();
        return;
    }
    // A failure that may pass gets a few tries, since the address is a poor stand-in for the UID.
    constexpr int tries = 3;
    m_failures = id ? 0 : m_failures + 1;
    const bool settles = id || !id.error().mayPass() || m_failures >= tries;
    const bool isLearnt = !seen.isEmpty() && m_snapshot.clusterId.isEmpty();
    const bool isNews = isLearnt || (settles && !m_isSettled);
    if (isLearnt)
        m_snapshot.clusterId = seen;
    m_isSettled |= settles;
    finishReading(id.map([](const QString &) {}));
    if (isNews)
        emit identified();
}

} // namespace batchscope
