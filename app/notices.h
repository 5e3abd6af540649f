#pragma once

#include "app/keychainactions.h"
#include "models/session/mistakewatch.h"
#include "models/session/unseenrecording.h"

#include <QWidget>

namespace batchscope {

class Banner;

/// The banners above the pages: a lost server, mistakes in files, plugins to allow, contexts that are not
/// recorded, the offer to import, and outcomes.
class Notices : public QWidget
{
    Q_OBJECT

public:
    Notices(Session &session, KubeconfigActions &files, KeychainActions &keychain, UnseenRecording &unseen);

    /// While `stale` is true, shows a banner that says how old the data on screen is, and why.
    void showStaleness(bool stale);
    /// Shows a banner which says that the page in front shows this recorded moment while the cluster loads.
    /// Null hides the banner.
    void showStandIn(const AnalysisPtr &moment);
    /// Good news goes away by itself; a failure stays until it is dismissed.
    void showOutcome(const Result<QString> &outcome);
    void dismissOutcome();
    /// Shows a banner that offers to allow these contexts' exec plugins. An empty list hides the banner.
    void showUnreadContexts(const std::vector<Context> &contexts);

signals:
    void recordingWanted(const QString &context);

private:
    void showFileProblems();
    void showRecordingTroubles();
    void offerRecording(const ContextLabel &context);
    void offerImport();

    Session &m_session;
    KubeconfigActions &m_kubeconfigs;
    KeychainActions &m_keychain;
    UnseenRecording &m_unseen;
    MistakeWatch m_mistakes;
    Banner *m_standIn;
    Banner *m_stale;
    Banner *m_files;
    Banner *m_consent;
    Banner *m_recording;
    Banner *m_offer;
    Banner *m_outcome;
    QTimer m_outcomeExpiry;
};

} // namespace batchscope
