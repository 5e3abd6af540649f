#pragma once

#include <QFutureWatcher>
#include <QPromise>
#include <QThreadPool>
#include <QtConcurrentRun>

#include <memory>

namespace batchscope {

/// The thread pool for work that mostly waits, on a keychain or a slow disk, and must not hold up
/// computation. The application waits for this pool as it exits, so such work must give up once
/// `isShuttingDown` is true.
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

/// Shares a large value, and destroys it on a pool thread. Its last user may be the GUI thread, which would
/// otherwise stall while the value is freed.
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

/// Keeps a large value alive and never frees it. Use it when the program is about to exit, where freeing the
/// value would only be a delay.
void keepUntilExit(std::shared_ptr<const void> value);

} // namespace batchscope
