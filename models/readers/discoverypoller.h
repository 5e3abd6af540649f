#pragma once

#include "models/api/discovery.h"
#include "models/readers/poller.h"

namespace batchscope {

/// Follows which kinds the server offers.
class DiscoveryPoller : public Poller
{
    Q_OBJECT

public:
    DiscoveryPoller(const ReadEnvironment &environment, const QSet<QString> &groups);

    /// Reads again, with these groups too.
    void addGroups(const QStringList &groups);

signals:
    /// The latest discovery, or why there has been none.
    void discovered(const batchscope::Result<batchscope::Discovery> &discovery);

private:
    void read() override;
    void cancel() override { m_reader.cancel(); }
    bool discardAfter(const Error &error) override;

    DiscoveryReader m_reader;
    bool m_hasAnswered = false;
};

} // namespace batchscope
