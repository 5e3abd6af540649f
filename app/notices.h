#pragma once

#include "app/keychainactions.h"

#include <QWidget>

namespace batchscope {

class Banner;

/// The banners above the pages: a lost server, unusable files, the offer to import, and outcomes.
class Notices : public QWidget
{
    Q_OBJECT

public:
    Notices(Session &session, KeychainActions &keychain);

    /// Says why the data on screen is old, for as long as it is.
    void showStaleness(bool stale);
    /// Good news goes away by itself; a failure stays until it is dismissed.
    void showOutcome(const Result<QString> &outcome);

private:
    void showFileProblems();
    void offerImport();

    Session &m_session;
    KeychainActions &m_keychain;
    Banner *m_stale;
    Banner *m_files;
    Banner *m_offer;
    Banner *m_outcome;
    QTimer m_outcomeExpiry;
};

} // namespace batchscope
