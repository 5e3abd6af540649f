#include "models/history/historystore.h"
#include "models/history/recorded.h"
#include "models/history/sqlite.h"
#include "models/support/limits.h"
#include "tests/fixtures/fakeserver.h"
#include "tests/fixtures/followed.h"
#include "tests/fixtures/pki.h"
#include "tests/fixtures/serving.h"

#include <QDir>
#include <QThread>

using namespace batchscope;
using namespace batchscope::test;

namespace {

QString ago(Duration age)
{
    return toRfc3339(systemNow() - age);
}

/// With no end, it still runs.
QJsonObject gpuPod(const QString &name, int gpus, const QString &started, const QString &ended = {})
{
    const QString state =
        ended.isEmpty()
            ? u"phase: Running"_s
            : u"phase: Succeeded, containerStatuses: [{state: {terminated: {finishedAt: '%1'}}}]"_s.arg(
                  ended);
    return object("a/" + name,
                  podSpec(u"nvidia.com/gpu: %1"_s.arg(gpus), "nodeName: gpu") +
                      u", status: {startTime: '%1', %2}"_s.arg(started, state),
                  u"creationTimestamp: '%1'"_s.arg(ago(3h)));
}

QJsonObject podOfAnHour(const QString &name, int gpus)
{
    const Timestamp end = systemNow() - 1h;
    return gpuPod(name, gpus, toRfc3339(end - 1h), toRfc3339(end));
}

HistoryPlace placeOf(const Context &context)
{
    return *lastHistoryPlace(HistoryOwner::of(context.name, context.sourceFile, context.cluster));
}

UsageRows recorded(const Context &context)
{
    const Duration ever = std::chrono::years(100);
    return recordedUsage(placeOf(context), {Timestamp(), systemNow() + ever}, 0s).value_or(UsageRows());
}

/// At whatever time, to the nearest hour.
int gpuHours(const Context &context)
{
    double hours = 0;
    for (const GpuHold &hold : recorded(context).holds)
        hours += hold.gpus * toSeconds(*hold.end - hold.start) / 3600;
    return qRound(hours);
}

[[nodiscard]] bool recordsUntil(const Context &context, Timestamp time)
{
    return eventually([&] {
        return std::ranges::any_of(recorded(context).spans,
                                   [&](const RecordedSpan &one) { return one.span.to > time; });
    });
}

/// A computer whose clock can be set.
struct Laptop {
    std::atomic<Duration> ahead{0s};

    MonitorOptions options()
    {
        MonitorOptions options = quickOptions();
        options.clock = [this] { return systemNow() + ahead.load(); };
        return options;
    }
};

} // namespace

/// History through wrong clocks, sleep, failing disks and clusters that change.
class TestLasting : public QObject
{
    Q_OBJECT

private slots:
    void init() { resetHome(); }

    void oneWrongClockDeletesNothing_data()
    {
        QTest::addColumn<int>("localDays");
        QTest::addColumn<int>("serverDays");
        QTest::newRow("this computer's") << 365 << 0;
        QTest::newRow("the server's") << 0 << 365;
    }

    void oneWrongClockDeletesNothing()
    {
        QFETCH(int, localDays);
        QFETCH(int, serverDays);
        FakeServer server;
        server.tellTime();
        server.api().put(podsResource(), podOfAnHour("gone", 8));
        Context context = server.context();
        {
            const Followed followed(context);
            EVENTUALLY(gpuHours(context) == 8);
        }
        server.api().remove(podsResource(), "a", "gone");

        Laptop laptop;
        laptop.ahead = 24h * localDays;
        server.tellTime(24h * serverDays);
        const Timestamp before = systemNow();
        const Followed followed(context, laptop.options());
        QVERIFY(recordsUntil(context, before + 24h * serverDays + 2s));
        QCOMPARE(gpuHours(context), 8);
    }

    void historyIsDatedAndCountedByTheServersTime_data()
    {
        QTest::addColumn<int>("hours");
        QTest::newRow("a day ahead") << 24;
        QTest::newRow("a day behind") << -24;
    }

    void historyIsDatedAndCountedByTheServersTime()
    {
        QFETCH(int, hours);
        FakeServer server;
        server.tellTime();
        server.api().put(podsResource(), gpuPod("long", 8, ago(2h)));
        server.api().put(jobsResource(), object("a/before", {}, u"creationTimestamp: '%1'"_s.arg(ago(1min))));
        const Context context = server.context();
        Laptop laptop;
        laptop.ahead = 1h * hours;
        std::atomic_int created = 0;
        MonitorOptions options = laptop.options();
        options.takeJobEvents = [&created](const std::vector<ObjectEvent> &events) {
            created += int(events.size());
        };
        const Followed followed(context, options);
        QVERIFY(recordsUntil(context, systemNow() + 2s));

        server.api().remove(podsResource(), "a", "long");
        server.api().put(jobsResource(), object("a/after", {}, u"creationTimestamp: '%1'"_s.arg(ago(0s))));
        EVENTUALLY(created > 0);
        QCOMPARE(created, 1);
        QCOMPARE(gpuHours(context), 16);
    }

    void aSleepIsChargedToNobody_data()
    {
        QTest::addColumn<bool>("localClockLeaps");
        QTest::newRow("a laptop") << true;
        QTest::newRow("a virtual machine, which only the server tells") << false;
    }

    void aSleepIsChargedToNobody()
    {
        QFETCH(bool, localClockLeaps);
        FakeServer server;
        server.tellTime();
        server.api().put(podsResource(), gpuPod("night", 8, ago(1h)));
        const Context context = server.context();
        Laptop laptop;
        MonitorOptions options = laptop.options();
        options.pacing.recordEvery = 20ms;
        const Followed followed(context, options);
        EVENTUALLY(gpuHours(context) == 8 && !followed->source("pods").readAt);

        // The open watch stays silent about the pod, as one does that died in the night. A new list is slow.
        server.setFault([](const SeenRequest &request) -> std::optional<Answer> {
            if (!request.isListOf("pods"))
                return std::nullopt;
            QThread::msleep(300);
            return Answer{200, R"({"metadata": {"resourceVersion": "1000"}, "items": []})"};
        });
        laptop.ahead = localClockLeaps ? 8h : 0h;
        server.tellTime(8h);
        QVERIFY(recordsUntil(context, systemNow() + 8h));
        QCOMPARE(gpuHours(context), 8);
    }

    void aNodesWrongClockAddsNothing()
    {
        FakeServer server;
        server.api().put(podsResource(), gpuPod("from-1970", 1, "1970-01-01T00:00:05Z"));
        server.api().put(podsResource(), gpuPod("until-2099", 10, ago(1h), "2099-01-01T00:00:00Z"));
        server.api().put(podsResource(),
                         gpuPod("ended-before-its-start", 100, ago(1h), "1970-01-01T00:00:05Z"));
        const Context context = server.context();
        const Followed followed(context);
        EVENTUALLY(recorded(context).holds.size() == 3);
        QCOMPARE(gpuHours(context), 3 + 10);
    }

    void aRemovedFolderIsStartedAnew()
    {
        FakeServer server;
        server.setClusterId("one");
        server.api().put(podsResource(), podOfAnHour("first", 2));
        const Context context = server.context();
        const Followed followed(context);
        EVENTUALLY(gpuHours(context) == 2);
        QVERIFY(QDir().rename(historyFolder(), pathInHome("cleared")) &&
                QDir(pathInHome("cleared")).removeRecursively());
        server.api().put(podsResource(), podOfAnHour("second", 3));
        EVENTUALLY(gpuHours(context) == 5);
    }

    void historyIsDownUntilWhatFailedIsWritten()
    {
        FakeServer server;
        const Context context = server.context();
        Followed followed(context);
        QVERIFY(recordsUntil(context, systemNow()));
        {
            Sqlite obstacle(placeOf(context).path);
            obstacle.run("BEGIN IMMEDIATE");
            QVERIFY(obstacle.takeFailure());
            server.api().put(podsResource(), podOfAnHour("came-and-went", 4));
            server.api().remove(podsResource(), "a", "came-and-went");
            EVENTUALLY(followed.stateOf("history") == SourceState::Unavailable);
        }
        EVENTUALLY(followed.stateOf("history") == SourceState::Ok);
        EVENTUALLY(gpuHours(context) == 4);
    }

    void whatWaitsOutlastsAnOutageUpToItsLimit_data()
    {
        QTest::addColumn<bool>("isTooMuch");
        QTest::newRow("within the limit") << false;
        QTest::newRow("past the limit") << true;
    }

    void whatWaitsOutlastsAnOutageUpToItsLimit()
    {
        QFETCH(bool, isTooMuch);
        const Context context{.name = "prod", .cluster = {.server = QUrl("https://prod.example")}};
        const Timestamp now = systemNow();
        HistoryStore store({.owner = HistoryOwner::of(context.name, {}, context.cluster),
                            .readLimits = Settings().followHistoryLimits(),
                            .interval = 15s,
                            .records = true,
                            .startedAt = now});
        const auto write = [&](const UsageRows &usage, bool isLive = true) {
            HistoryBatch batch{.entry = {.now = now, .usage = usage},
                               .isReplay = usage.isFullListing,
                               .mayWriteFile = isLive};
            return store.write(batch);
        };
        QCOMPARE(write({.isFullListing = true}).source.state, SourceState::Ok);
        {
            Sqlite obstacle(placeOf(context).path);
            obstacle.run("BEGIN IMMEDIATE");
            const GpuHold hold{.pod = "came-and-went", .gpus = 4, .start = now - 2h, .end = now - 1h};
            write({.holds = {hold}});
            if (isTooMuch)
                write({.holds = std::vector(limits::unwrittenHistoryRows + 1, hold)});
            write({}, false);
        }
        const HistoryStore::Written written = write({});
        QCOMPARE(gpuHours(context), isTooMuch ? 0 : 4);
        QCOMPARE(written.wantsReplay, isTooMuch);
        QCOMPARE(written.source.state, isTooMuch ? SourceState::Unavailable : SourceState::Ok);
    }

    void aSuspendedWriterIsReportedAndADeadOneReplaced()
    {
        FakeServer server;
        const Context context = server.context();
        auto writer = std::make_unique<Serving>(QStringList{"--kubeconfig", context.sourceFile});
        QVERIFY(recordsUntil(context, systemNow()));
        // A writer is given a minute for its first record, which is surely over once there is a second.
        QVERIFY(recordsUntil(context, systemNow() + 1s));
        writer->daemon().freeze();
        server.api().put(podsResource(), podOfAnHour("missed", 4));
        const Followed followed(context);
        EVENTUALLY(followed.stateOf("history") == SourceState::Unavailable);
        VERIFY_CONTAINS(followed->source("history").detail, "Nothing is being recorded");
        writer.reset();
        EVENTUALLY(gpuHours(context) == 4 && followed.stateOf("history") == SourceState::Ok);
    }

    void historyFollowsTheClusterThroughANewCaAndAddress()
    {
        FakeServer server;
        server.setClusterId("one");
        server.api().put(podsResource(), podOfAnHour("gone", 8));
        Context context = server.context();
        {
            const Followed followed(context);
            EVENTUALLY(gpuHours(context) == 8);
        }
        context.cluster.caPem += contentOf(makeAuthority("next-ca").certificate);
        QCOMPARE(gpuHours(context), 8);

        FakeServer moved;
        moved.setClusterId("one");
        moved.api().put(podsResource(), podOfAnHour("new", 2));
        Context other = moved.context();
        other.name = "another-name";
        QCOMPARE(gpuHours(other), 0);
        const Followed followed(other);
        EVENTUALLY(gpuHours(other) == 10);
    }

    void anotherClusterAtTheAddressHasAHistoryOfItsOwn()
    {
        FakeServer server;
        server.setClusterId("first");
        server.api().put(podsResource(), podOfAnHour("first", 8));
        const Context context = server.context();
        const Followed followed(context);
        EVENTUALLY(gpuHours(context) == 8);
        const HistoryPlace first = placeOf(context);

        server.setClusterId("second");
        server.api().remove(podsResource(), "a", "first");
        server.api().endWatches();
        EVENTUALLY(followed->clusterId == "second");
        server.api().put(podsResource(), podOfAnHour("second", 2));
        EVENTUALLY(gpuHours(context) == 2);
        QCOMPARE(recordedUsage(first, {Timestamp(), systemNow()}, 0s)->holds.size(), 1U);
    }

    void doctorFindsDamageDeepInTheFile()
    {
        FakeServer server;
        server.setClusterId("one");
        server.api().put(podsResource(), podOfAnHour("first", 2));
        const Context context = server.context();
        {
            const Followed followed(context);
            EVENTUALLY(gpuHours(context) == 2);
        }
        const QString path = placeOf(context).path;
        const qint64 page =
            Sqlite(path).number("SELECT rootpage FROM sqlite_master WHERE name = 'hold_rows'");
        const qint64 size = Sqlite(path).number("PRAGMA page_size");
        writeFile(path, contentOf(path).replace((page - 1) * size, size, QByteArray(size, 'x')));
        const Outcome doctor = runBatchscope({"doctor", "--kubeconfig", context.sourceFile});
        VERIFY_CONTAINS(doctor.out.section('\n', 0, 0).section("do not work", 1), "history");
        VERIFY_CONTAINS(doctor.out, ".recover");
    }

    void historyThatCannotBeReadIsNotCalledEmpty()
    {
        const FakeServer server;
        const Context context = server.context();
        writeFile(placeOf(context).path, QByteArray(9000, 'x'));
        const Outcome usage = runBatchscope({"usage", "--kubeconfig", context.sourceFile});
        QCOMPARE(usage.status, 1);
        VERIFY_CONTAINS(usage.err, "cannot be read");
        VERIFY_CONTAINS(runBatchscope({"doctor", "--kubeconfig", context.sourceFile}).out,
                        "history: Cannot read");
    }
};

BATCHSCOPE_TEST_MAIN(TestLasting)
#include "tst_lasting.moc"
