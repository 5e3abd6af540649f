#pragma once

#include "models/analysis/portion.h"
#include "models/session/session.h"

namespace batchscope {

/// The last moment that history has of a context, for as long as the context is being opened. The session
/// must outlive it.
class StandIn : public QObject
{
    Q_OBJECT

public:
    explicit StandIn(Session &session);

    /// Null once that portion is live, and where there is no such moment.
    AnalysisPtr analysisFor(Portion portion) const;

signals:
    /// A portion that turns live is told by the session instead.
    void changed();

private:
    void load();
    void dropIfOutdated();
    bool isOutdated() const;

    Session &m_session;
    AnalysisPtr m_moment;
    AnalysisSettings m_askedWith;
    bool m_isWanted = false;
    /// Quick switches between large clusters would otherwise have many moments in memory at once.
    bool m_isLoading = false;
    bool m_isLoadOutdated = false;
};

} // namespace batchscope
