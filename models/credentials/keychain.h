#pragma once

#include "models/support/clock.h"
#include "models/support/result.h"

#include <stop_token>

namespace batchscope {

/// Text entries in the OS keychain, under the service "batchscope". There is no plain-text fallback.
///
/// Every call blocks while its job runs on the main thread, so call from any thread but that one.
class Keychain
{
public:
    /// Leaves time to answer an unlock prompt, and ends the wait for a frozen daemon.
    static constexpr Duration usualPatience = 20s;

    explicit Keychain(Duration patience = usualPatience, std::stop_token stop = {})
        : m_patience(patience), m_stop(std::move(stop))
    {
    }

    Duration patience() const { return m_patience; }

    /// Makes every later call fail if the keychain is locked, instead of prompting for its password.
    static void forbidPrompts();

    /// Fails with NotFound if there is no such entry, and may also do so if the keychain is locked.
    Result<QString> read(const QString &key) const;
    /// Succeeds only once the text has been read back.
    Result<void> write(const QString &key, const QString &text) const;
    /// Succeeds only once the entry is seen to be gone.
    Result<void> remove(const QString &key) const;
    /// Fails if the keychain is locked. After it succeeds, NotFound from `read` means that the entry is
    /// missing.
    Result<void> checkUnlocked() const;

private:
    enum class Operation { Read, Write, Delete };
    Result<QString> run(Operation operation, const QString &key, const QString &text = {}) const;

    Duration m_patience;
    std::stop_token m_stop;
};

} // namespace batchscope
