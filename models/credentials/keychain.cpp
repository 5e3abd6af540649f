#include "models/credentials/keychain.h"

#include "models/support/background.h"
#include "models/support/format.h"
#include "models/support/platform/sessionbus.h"

#include <QCoreApplication>
#include <QDeadlineTimer>
#include <qt6keychain/keychain.h>

#include <future>

namespace batchscope {
namespace {

std::atomic_bool mayPrompt = true;

Result<QString> outcomeOf(QKeychain::Job *job)
{
    switch (job->error()) {
    case QKeychain::NoError: {
        auto *read = qobject_cast<QKeychain::ReadPasswordJob *>(job);
        return read ? read->textData() : QString();
    }
    case QKeychain::EntryNotFound:
        return fail(ErrorKind::NotFound, tr("The keychain has no such entry."));
    case QKeychain::AccessDenied:
    case QKeychain::AccessDeniedByUser:
        return fail(ErrorKind::Forbidden, tr("The keychain is locked. Unlock it and try again."));
    default:
        return fail(ErrorKind::Unavailable,
                    tr("No usable keychain was found (%1). Start a Secret Service, such as gnome-keyring.")
                        .arg(plainLine(job->errorString())));
    }
}

} // namespace

void Keychain::forbidPrompts()
{
    mayPrompt = false;
}

Result<QString> Keychain::run(Operation operation, const QString &key, const QString &text) const
{
    if (!mayPrompt && isKeychainLocked())
        return fail(ErrorKind::Forbidden, tr("The keychain is locked. Unlock it and try again."));
    const auto promise = std::make_shared<std::promise<Result<QString>>>();
    std::future<Result<QString>> outcome = promise->get_future();

    QMetaObject::invokeMethod(QCoreApplication::instance(), [operation, key, text, promise] {
        const QString service = u"batchscope"_s;
        // A job deletes itself when it ends, even if we have stopped waiting by then.
        QKeychain::Job *job = nullptr;
        if (operation == Operation::Read) {
            job = new QKeychain::ReadPasswordJob(service);
        } else if (operation == Operation::Delete) {
            job = new QKeychain::DeletePasswordJob(service);
        } else {
            auto *write = new QKeychain::WritePasswordJob(service);
            write->setTextData(text);
            job = write;
        }
        job->setKey(key);
        QObject::connect(
            job, &QKeychain::Job::finished, job, [promise, job] { promise->set_value(outcomeOf(job)); },
            Qt::SingleShotConnection);
        job->start();
    });

    for (const QDeadlineTimer deadline(m_patience);
         !deadline.hasExpired() && !isShuttingDown() && !m_stop.stop_requested();) {
        if (outcome.wait_for(50ms) == std::future_status::ready)
            return outcome.get();
    }
    return fail(
        ErrorKind::Unreachable,
        tr("The keychain did not answer within %1. If it is asking for a password, give it and try again.")
            .arg(formatAge(m_patience)));
}

Result<QString> Keychain::read(const QString &key) const
{
    return run(Operation::Read, key);
}

Result<void> Keychain::write(const QString &key, const QString &text) const
{
    if (const Result<QString> written = run(Operation::Write, key, text); !written)
        return fail(written.error());
    if (read(key) != text)
        return fail(ErrorKind::Unavailable, tr("The keychain did not return what was just written to it."));
    return {};
}

Result<void> Keychain::checkUnlocked() const
{
    // Only a write tells a locked keyring from an empty one.
    const QString probe = u".unlock-check"_s;
    const Result<QString> written = run(Operation::Write, probe, u"-"_s);
    if (!written)
        return fail(written.error());
    (void)run(Operation::Delete, probe);
    return {};
}

Result<void> Keychain::remove(const QString &key) const
{
    // A locked keyring reports a delete as done, and keeps the secret.
    if (Result<void> unlocked = checkUnlocked(); !unlocked)
        return unlocked;
    if (const Result<QString> deleted = run(Operation::Delete, key);
        !deleted && deleted.error().kind != ErrorKind::NotFound)
        return fail(deleted.error());

    const Result<QString> left = read(key);
    if (left)
        return fail(ErrorKind::Unavailable, tr("The keychain kept the entry."));
    return left.error().kind == ErrorKind::NotFound ? Result<void>() : fail(left.error());
}

} // namespace batchscope
