#pragma once

#include <QFutureWatcher>
#include <QPromise>
#include <QThreadPool>
#include <QtConcurrentRun>

#include <memory>

namespace batchscope {

/// For work that mostly waits, on a keychain or a slow disk, and must not hold up computation.
/// The application waits for it on its way out, so such work gives up once `isShuttingDown`.
QThreadPool *waitingPool();
bool isShuttingDown();

/// Runs `work` in `pool`, then `done` with its result on the thread of `owner`, unless `owner` is gone.
template <typename Work, typename Done>
void runInBackground(QThreadPool *pool, QObject *owner, Work work, Done done)
{
    auto *watcher = new QFutureWatcher<std::invoke_result_t<Work>>(owner);
    QObject::connect(watcher, &QFutureWatcherBase::finished, owner, [watcher, done = std::move(done)] {
        watcher->deleteLater();
        done(watcher->result());
    });
    watcher->setFuture(QtConcurrent::run(pool, std::move(work)));
}

/// A future that has its result already.
template <typename T>
QFuture<T> readyFuture(T value)
{
    QPromise<T> promise;
    promise.start();
    promise.addResult(std::move(value));
    promise.finish();
    return promise.future();
}

/// For a large value whose last user may be the GUI thread, which has no time to take it apart.
template <typename T>
std::shared_ptr<T> releasedInBackground(T value)
{
    return {new T(std::move(value)), [](T *unused) {
                if (QThreadPool *pool = QThreadPool::globalInstance(); pool && !isShuttingDown())
                    pool->start([unused] { delete unused; });
                else
                    delete unused;
            }};
}

/// For a large value in a program that is about to end, which taking the value apart would only delay.
void keepUntilExit(std::shared_ptr<const void> value);

} // namespace batchscope
