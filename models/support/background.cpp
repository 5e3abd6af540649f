#include "models/support/background.h"

#include <QCoreApplication>

#include <atomic>

namespace batchscope {
namespace {

std::atomic_bool shuttingDown = false;

struct WaitingPool {
    QThreadPool pool;

    WaitingPool()
    {
        constexpr int threads = 16;
        pool.setMaxThreadCount(threads);
        qAddPostRoutine([] {
            shuttingDown = true;
            waitingPool()->waitForDone();
        });
    }
};

} // namespace

QThreadPool *waitingPool()
{
    static WaitingPool instance;
    return &instance.pool;
}

bool isShuttingDown()
{
    return shuttingDown;
}

} // namespace batchscope
