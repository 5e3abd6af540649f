#pragma once

#include "models/session/session.h"
#include "models/support/limits.h"

#include <QTimer>

namespace batchscope {

/// Records the contexts that the operator has chosen, while the window shows another. A context passes
/// between here and the window without a new connection. The window's session must outlive this object.
class UnseenRecording : public QObject
{
    Q_OBJECT

public:
    /// `mostObjects` bounds the memory of all the unseen contexts together.
    explicit UnseenRecording(Session &window, qsizetype mostObjects = limits::objectsRecordedUnseen);
    ~UnseenRecording() override;

    /// Applies the saved choice of contexts, and their settings.
    void applySettings();
    /// Tries again the contexts that failed, or did not fit within `mostObjects`.
    void retry();

    /// Whether the context is recorded here, or is about to be.
    bool records(const QString &context) const;
    /// Null unless the context is recorded here, and has been read.
    AnalysisPtr analysisOf(const QString &context) const;

    struct Trouble {
        QString context;
        QString cause;

        bool operator==(const Trouble &) const = default;
    };
    /// The chosen contexts that are not being recorded.
    const std::vector<Trouble> &troubles() const { return m_troubles; }

signals:
    void troublesChanged();
    /// The window has left a context that is not chosen, so its recording has ended.
    void stopped(const batchscope::ContextLabel &context);

private:
    struct Member {
        std::unique_ptr<Session> session; ///< Null while the context waits for its turn, or does not fit.
        bool doesNotFit = false;
        bool hasLoaded = false;
        QDeadlineTimer turn; ///< After this deadline, the context's first list no longer holds up the others.
    };

    bool has(const QString &context) const { return m_members.contains(context); }
    void keepIfChosen();
    void start(Member &member);
    void retire(Member &member);
    void followChoice();
    void review();
    void enforceLimit();
    QString troubleOf(const KnownContext &known, const Member &member) const;

    Session &m_window;
    qsizetype m_mostObjects;
    std::map<QString, Member> m_members;
    std::vector<Trouble> m_troubles;
    int m_ending = 0; ///< The number of retired sessions that are still writing their last record.
    QTimer m_reviewSoon;
    QTimer m_nextReview;
};

} // namespace batchscope
