#pragma once

#include "models/analysis/portion.h"
#include "models/session/session.h"

namespace batchscope {

/// Holds a context's last recorded moment, which the window shows while the context is being opened. The
/// session must outlive this object.
class StandIn : public QObject
{
    Q_OBJECT

public:
    explicit StandIn(Session &session);

    /// The recorded moment. Null once the portion has loaded live, and if there is no such moment.
    AnalysisPtr analysisFor(Portion portion) const;

signals:
    /// The moment has loaded, or was dropped. When only one portion turns live, the session's
    /// `analysisChanged` tells of that instead.
    void changed();

private:
    void load();
    void dropIfOutdated();
    bool isOutdated() const;

    Session &m_session;
    AnalysisPtr m_moment;
    AnalysisSettings m_askedWith;
    bool m_isWanted = false;
    /// Only one moment loads at a time. Quick switches between large clusters would otherwise have many in
    /// memory at once.
    bool m_isLoading = false;
    bool m_isLoadOutdated = false;
};

} // namespace batchscope
