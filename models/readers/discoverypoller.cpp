#include "models/readers/discoverypoller.h"

namespace batchscope {

DiscoveryPoller::DiscoveryPoller(const ReadEnvironment &environment, const QSet<QString> &groups)
    : Poller(environment,
             {.name = sources::discovery,
              .purpose = tr("Which kinds are installed"),
              .permission = tr("get on /apis, which every signed-in user has"),
              .whenDown = tr("Check that the context's server is the API server's address.")},
             environment.pacing.discoveryEvery),
      m_reader(environment.client, groups)
{
}

void DiscoveryPoller::addGroups(const QStringList &groups)
{
    for (const QString &group : groups)
        m_reader.addGroup(group);
    readAgain();
}

void DiscoveryPoller::read()
{
    m_reader.read([this](const Result<Discovery> &discovery) {
        if (discovery) {
            m_hasAnswered = true;
            emit discovered(discovery);
            finishReading({});
            return;
        }
        // A 404 here is a wrong address. It must not read as "nothing is installed".
        Error error = discovery.error();
        if (error.kind == ErrorKind::NotFound)
            error = {ErrorKind::Invalid,
                     tr("There is no Kubernetes API at this address. %1").arg(error.message)};
        finishReading(fail(error));
    });
}

bool DiscoveryPoller::discardAfter(const Error &error)
{
    if (!m_hasAnswered)
        emit discovered(fail(ErrorKind::Unavailable, tr("Discovery failed. %1").arg(error.message)));
    return false;
}

} // namespace batchscope
