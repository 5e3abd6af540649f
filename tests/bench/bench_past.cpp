#include "models/history/historyfile.h"
#include "models/history/recorded.h"
#include "models/session/pastreports.h"
#include "tests/bench/busymonth.h"
#include "tests/fixtures/measuring.h"
#include "tests/fixtures/objects.h"

using namespace batchscope;
using namespace batchscope::test;

/// Thirty days of 10,000 jobs a day on 2,000 nodes, in a history file with the default limits.
class BenchPast : public QObject
{
    Q_OBJECT

    Timestamp m_begin;
    Timestamp m_end;
    QString m_kubeconfig;
    HistoryPlace m_place;

    QStringList command(const QStringList &arguments) const
    {
        return QStringList{programPath()} + arguments + QStringList{"--kubeconfig", m_kubeconfig};
    }

    void recordMonth() const
    {
        const Timestamp end = floorTo(systemNow(), 1min);
        // The first day must still be within the 30 days by the time that the file has been written.
        const Timestamp begin = end - 30 * 24h + 2h;
        const auto database = *HistoryDatabase::open(m_place.path);
        const HistoryLimits usual;
        BusyMonth month(begin);
        for (Timestamp now = begin; now <= end; now += 1min) {
            const HistoryEntry entry = month.recordAt(now);
            QCOMPARE(errorOf(database->write(entry.events, entry.observations, {}, now, entry.usage, {},
                                             entry.moments)),
                     "(no error)");
            // Pruning every ten minutes, as the product does, leaves the same file, and takes an hour longer.
            if ((end - now) % 3h == 0s)
                QCOMPARE(
                    errorOf(database->prune({now, usual.retention, usual.mebibytes * limits::mebibyte}, now)),
                    "(no error)");
        }
        QVERIFY(month.jobsMade() > 298'000);
    }

    static void report(const QString &what, double result, double target)
    {
        qInfo().noquote() << what << result;
        expectAtMost(what, result, target);
    }

private slots:
    void initTestCase()
    {
        writeFile(".config/batchscope/settings.json",
                  R"({"version": 1, "prices": {"currency": "USD", "gpuHour": {"*": 2}}})");
        m_kubeconfig = writeFile("kubeconfig", kubeconfig("server: 'https://month.invalid'"));
        m_place = *lastHistoryPlace({"test", m_kubeconfig, QUrl("https://month.invalid")});

        makeFolderFor(m_place.path);
        const QString kept = qEnvironmentVariable("MONTH_FILE");
        if (!QFile::exists(kept) || !QFile::copy(kept, m_place.path))
            recordMonth();
        if (!kept.isEmpty() && !QFile::exists(kept))
            QVERIFY(QFile::copy(m_place.path, kept));
        const std::vector<TimeRange> recorded = *(*HistoryDatabase::open(m_place.path, true))->stretches();
        std::tie(m_begin, m_end) = std::pair(recorded.front().from, recorded.back().to);
        QVERIFY(m_end - m_begin > 29 * 24h + 12h);
        Sqlite(m_place.path)
            .run("SELECT tbl_name, sum(pgsize) / 1048576 FROM dbstat JOIN sqlite_schema USING (name) GROUP "
                 "BY 1 HAVING sum(pgsize) > 1e6",
                 {}, [](const QSqlQuery &row) {
                     qInfo() << "MiB in" << row.value(0).toString() << row.value(1).toInt();
                 });
    }

    void itFits()
    {
        report("MiB of the file", double(QFileInfo(m_place.path).size()) / limits::mebibyte, 512);
    }

    void theFirstDayIsStillThere()
    {
        const QJsonValue first =
            run(programPath(), command({"report", "-o", "json", "--at", toRfc3339(m_begin + 12h)}).mid(1))
                .cluster();
        QVERIFY(first["jobs"].toArray().size() > 3000);
        QCOMPARE(first["nodes"].toArray().size(), 2000);
        QVERIFY(first["nodes"][0]["cpu"]["used"].isDouble());
        const std::vector<PastJob> jobs = *recordedJobs(m_place, {BusyMonth::uidOf(1)});
        QVERIFY(jobs.at(0).story.steps.size() >= 3 && !jobs.at(0).story.nodes().isEmpty() && jobs.at(0).use);
    }

    void anyMomentOpens()
    {
        const Workspace workspace{.kubeconfig = {{m_kubeconfig}, true}};
        const KnownContext context = workspace.loadDirectory().contexts.front();
        double slowest = 0;
        Timestamp slowestAt;
        for (Timestamp at = m_begin + 1h; at < m_end; at += 7h) {
            QElapsedTimer timer;
            timer.start();
            QCOMPARE(errorOf(momentOf(workspace, context, at, {}, m_end)), "(no error)");
            if (const double seconds = double(timer.elapsed()) / 1000; seconds > slowest)
                std::tie(slowest, slowestAt) = std::pair(seconds, at);
        }
        report("seconds for the slowest moment", slowest, 1);
        report("seconds for report --at of it",
               costOf(command({"report", "-o", "json", "--at", toRfc3339(slowestAt)})).seconds, 1);
    }

    void theOldestJobIsFound()
    {
        const Workspace workspace{.kubeconfig = {{m_kubeconfig}, true}};
        QElapsedTimer timer;
        timer.start();
        const DeletedJobs found = deletedJobsOf(workspace, workspace.loadDirectory().contexts.front(),
                                                Analysis(), {{{BusyMonth::nameOf(1)}}});
        report("seconds to search every deleted job", double(timer.elapsed()) / 1000, 5);
        QCOMPARE(found.rows.size(), 1);
    }

    void aMonthsDigestIsQuick()
    {
        for (const char *name : {"month.html", "month.pdf"}) {
            const Cost cost = costOf(command({"export", "digest", "--since", "30d", "--until",
                                              toRfc3339(m_end), "--file", pathInHome(name)}));
            report(u"seconds for "_s + name, cost.seconds, 5);
            qInfo() << "MB for" << name << cost.megabytes;
        }
    }
};

BATCHSCOPE_TEST_MAIN(BenchPast)
#include "bench_past.moc"
