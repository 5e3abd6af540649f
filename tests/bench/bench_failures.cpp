#include "tests/fixtures/failingjobs.h"
#include "tests/fixtures/measuring.h"
#include "tests/fixtures/openwindow.h"
#include "widgets/kit/textview.h"

#include <httplib.h>

#include <thread>

using namespace batchscope;
using namespace batchscope::test;

namespace {

constexpr int failingJobs = 5000;

/// A cluster on this computer, whose pod "flood" prints 10 MB a second.
class FailingCluster
{
public:
    FailingCluster() : m_server(std::bind_front(&FailingCluster::serve, this))
    {
        for (const Resource &resource : {podsResource(), jobsResource(), servicesResource()})
            api.install(resource);
        for (int i = 0; i < 500; ++i)
            api.put(nodesResource(), gpuNode(u"n%1"_s.arg(i)));
    }
    ~FailingCluster() { api.endWatches(); }
    Q_DISABLE_COPY_MOVE(FailingCluster)

    QString kubeconfigFile() const
    {
        return writeFile("bench.yaml", kubeconfig("server: '" + m_server.url()->toString() + '\''));
    }

    qsizetype mostLogRequestsInASecond()
    {
        const std::scoped_lock lock(m_mutex);
        qsizetype most = 0;
        for (auto first = m_logRequests.begin(); first != m_logRequests.end(); ++first)
            most = std::max(most, qsizetype(std::ranges::lower_bound(m_logRequests, *first + 1s) - first));
        return most;
    }

    ObjectApi api;
    std::atomic<qint64> flooded = 0;

private:
    void serve(const httplib::Request &request, httplib::Response &response)
    {
        static const std::string lines = QByteArray("step 123456 of 999999, loss 0.123456, at 3.1 iterations "
                                                    "a second, with a learning rate of 0.0003000\n")
                                             .repeated(1000)
                                             .toStdString();
        if (request.has_param("follow")) {
            response.set_chunked_content_provider(
                "application/octet-stream",
                [this, due = std::chrono::steady_clock::now()](size_t, httplib::DataSink &sink) mutable {
                    std::this_thread::sleep_until(due += 10ms);
                    flooded += std::ssize(lines);
                    return sink.write(lines.data(), lines.size());
                });
        } else if (request.path.ends_with("/log")) {
            const std::scoped_lock lock(m_mutex);
            m_logRequests.push_back(systemNow());
            response.set_content(lines.substr(0, 20'000) + "CUDA out of memory\n",
                                 "application/octet-stream");
        } else {
            api.serve(request.path, request, response);
        }
    }

    std::mutex m_mutex;
    std::vector<Timestamp> m_logRequests;
    HttpServer m_server;
};

} // namespace

class BenchFailures : public QObject
{
    Q_OBJECT

private slots:
    void init() { resetHome(); }

    void fiveThousandJobsFailInAMinute()
    {
        FailingCluster cluster;
        std::vector<std::pair<QJsonObject, QJsonObject>> failures;
        for (int i = 0; i < failingJobs; ++i) {
            const QString name = u"job-%1"_s.arg(i);
            const QString job = u"team-%1/%2"_s.arg(i % 20).arg(name);
            const QString node = u"n%1"_s.arg(i % 500);
            cluster.api.put(jobsResource(), jobThatIs({}, job));
            cluster.api.put(podsResource(), podOf(job, name, {.state = runningFor(60), .node = node}));
            failures.emplace_back(jobThatIs("Failed", job, "BackoffLimitExceeded", 0),
                                  podOf(job, name, {.state = exited(1, "Error", 0), .node = node}));
        }
        OpenWindow ui({cluster.kubeconfigFile()}, {.history = HistoryUse::Record, .yields = true});
        EVENTUALLY(ui.session().analysis() && ui.session().analysis()->isSettled());
        const QStringList pages{"Failures", "Jobs", "Nodes", "Overview"};
        for (const QString &page : pages) {
            ui.goTo(page);
            idleFor(1s);
        }

        const std::jthread failing([&] {
            auto due = std::chrono::steady_clock::now();
            for (const auto &[job, pod] : failures) {
                std::this_thread::sleep_until(due += 60'000ms / failingJobs);
                cluster.api.put(podsResource(), pod);
                cluster.api.put(jobsResource(), job);
            }
        });
        StallMeter meter;
        for (const QString &page : pages + QStringList{"Failures"}) {
            ui.goTo(page);
            idleFor(15s);
        }
        const Stalls stalls = meter.take();
        QCOMPARE(ui.table()->model()->rowCount(), failingJobs);
        qInfo("at most %lld log requests in a second; %s", cluster.mostLogRequestsInASecond(),
              stalls.describe().constData());
        QVERIFY(cluster.mostLogRequestsInASecond() > 0);
        expectAtMost("log requests in a second", double(cluster.mostLogRequestsInASecond()), 5);
        expectAtMost("longest stall in ms", stalls.longestMs, 50);
    }

    void aPodPrintsTenMegabytesASecond()
    {
        FailingCluster cluster;
        cluster.api.put(jobsResource(), jobThatIs({}, "a/flood"));
        cluster.api.put(podsResource(), podOf("a/flood", "flood", {runningFor(60)}));
        OpenWindow ui({cluster.kubeconfigFile()}, {.history = HistoryUse::Record, .yields = true});
        ui.goTo("Jobs");
        QVERIFY(ui.select("Name", "flood") && ui.click("Logs"));
        idleFor(15s);
        const double early = ownMegabytes();
        const qint64 floodedEarly = cluster.flooded;
        StallMeter meter;
        idleFor(60s);
        const Stalls stalls = meter.take();
        const double rate = double(cluster.flooded - floodedEarly) / 60e6;
        qInfo("%.1f MB a second: %.0f MB after 15 s, %.0f MB after 75 s; %s", rate, early, ownMegabytes(),
              stalls.describe().constData());
        QCOMPARE(ui.visible<LogView>("log")->blockCount(), 10'000);
        QVERIFY(rate > 9.5);
        expectAtMost("growth in MB", ownMegabytes() - early, 10);
        expectAtMost("longest stall in ms", stalls.longestMs, 50);
    }
};

BATCHSCOPE_TEST_MAIN(BenchFailures)
#include "bench_failures.moc"
