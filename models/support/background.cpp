#include "models/support/background.h"

#include <QCoreApplication>

#include <atomic>
#include <vector>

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

void keepUntilExit(std::shared_ptr<const void> value)
{
    static auto *const kept = new std::vector<std::shared_ptr<const void>>;
    kept->push_back(std::move(value));
}

} // namespace batchscope
