#pragma once

#include "models/support/clock.h"
#include "models/support/result.h"

namespace batchscope {

/// Text entries in the OS keychain, under the service "batchscope". There is no plain-text fallback.
///
/// Every call blocks while its job runs on the main thread, so call from any thread but that one.
class Keychain
{
public:
    /// `patience` leaves time to answer an unlock prompt, and ends the wait for a frozen daemon.
    explicit Keychain(Duration patience = 20s) : m_patience(patience) {}

    /// A locked keychain also answers NotFound.
    Result<QString> read(const QString &key) const;
    /// Succeeds only once the text has been read back.
    Result<void> write(const QString &key, const QString &text) const;
    /// Succeeds only once the entry is seen to be gone.
    Result<void> remove(const QString &key) const;
    /// After this succeeds, NotFound means what it says.
    Result<void> checkUnlocked() const;

private:
    enum class Operation { Read, Write, Delete };
    Result<QString> run(Operation operation, const QString &key, const QString &text = {}) const;

    Duration m_patience;
};

} // namespace batchscope
