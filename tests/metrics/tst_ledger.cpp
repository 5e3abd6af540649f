#include "models/metrics/scrapeledger.h"
#include "models/metrics/seriesshaping.h"
#include "tests/fixtures/testing.h"

using namespace batchscope;
using namespace batchscope::test;

namespace {

constexpr Timestamp start(1000s);

/// A round is replicas joined by ";", and a replica is "NAME START-TIME VALUE". "-" leaves one out.
std::vector<ScrapedPage> pagesOf(const QString &round, const QString &series)
{
    std::vector<ScrapedPage> pages;
    for (const QString &replica : round.split(';')) {
        const QStringList words = replica.simplified().split(' ');
        const QString page = (words[1] == "-" ? "" : "process_start_time_seconds " + words[1] + '\n') +
                             (words[2] == "-" ? "" : series + ' ' + words[2]);
        pages.push_back({words[0], *Exposition::parse(page.toUtf8())});
    }
    return pages;
}

} // namespace

class TestLedger : public QObject
{
    Q_OBJECT

private slots:
    void increases_data()
    {
        QTest::addColumn<QString>("counter");
        QTest::addColumn<QStringList>("rounds");
        QTest::addColumn<QString>("expected");
        const auto row = [](const char *name, const char *counter, const QStringList &rounds,
                            const char *expected) { QTest::newRow(name) << counter << rounds << expected; };
        const char *created = "training_operator_jobs_created_total";
        const char *failed = "training_operator_jobs_failed_total";
        row("the first scrape is a baseline", created, {"a 1 50", "a 1 52", "a 1 52"}, "0 2 0");
        row("a late series rose from zero", created, {"a 1 -", "a 1 -", "a 1 3"}, "0 0 3");
        row("a reset counts from zero", failed, {"a 1 9", "a 1010 2", "a 1010 3"}, "0 2 1");
        row("a reset with no start time", "tf_operator_jobs_failed", {"a - 9", "a - 2"}, "0 2");
        row("a restart that ends higher", failed, {"a 1 2", "a 1010 5"}, "0 5");
        row("a wobbling start time", failed, {"a 1.2 2", "a 2.1 3"}, "0 1");
        row("a recount", created, {"a 1 50", "a 1010 60", "a 1010 61"}, "0 0 1");
        row("a recount that comes late", created,
            {"a 1 50", "a 1010 -", "a 1010 -", "a 1010 -", "a 1010 48", "a 1010 49"}, "0 0 0 0 0 1");
        row("a new pod's recount", created, {"a 1 50", "b 1010 -", "b 1010 50", "b 1010 52"}, "0 0 0 2");
        row("a new pod counts from zero", failed, {"a 1 9", "b 1010 2"}, "0 2");
        row("an old pod seen late is a baseline", failed, {"a 1 9", "a 1 9; b 5 70", "a 1 9; b 5 71"},
            "0 0 1");
        row("a standby takes over", created, {"a 1 50; b 1 -", "a 1 50; b 1 -", "b 1 51", "b 1 52"},
            "0 0 0 1");
        row("two active replicas see each creation", created, {"a 1 5; b 1 5", "a 1 7; b 1 7"}, "0 2");
        row("a replica that missed a round", failed, {"a 1 5; b 1 5", "a 1 6", "a 1 6; b 1 7"}, "0 1 2");
        row("mpi-operator does not recount", "mpi_operator_jobs_created_total", {"a 1 50", "a 1010 2"},
            "0 2");
        row("NaN is no count", failed, {"a 1 5", "a 1 NaN", "a 1 6"}, "0 0 1");
    }

    void increases()
    {
        QFETCH(QString, counter);
        QFETCH(QStringList, rounds);
        ScrapeLedger ledger("operator", true, {});
        QStringList seen;
        for (Timestamp now = start; const QString &round : rounds) {
            double sum = 0;
            for (const Observation &observation : ledger.advance(pagesOf(round, counter), now))
                sum += observation.metric.startsWith("operators:") ? observation.value : 0;
            seen.append(QString::number(sum));
            now += 15s;
        }
        QTEST(seen.join(' '), "expected");
    }

    void aLongSilenceIsAGapAndNoSpike()
    {
        ScrapeLedger ledger("operator", true, {});
        ledger.advance(pagesOf("a - 5", "x_total"), start);
        QVERIFY(ledger.advance(pagesOf("a - 900", "x_total"), start + 8h).empty());
    }

    void everyGenerationIsRead()
    {
        const Exposition page = *Exposition::parse(
            "training_operator_jobs_created_total{job_namespace=\"a\",framework=\"pytorch\"} 1\n"
            "tf_operator_jobs_deleted 2\ntf_operator_jobs_failed_total{job_namespace=\"b\"} 3\n"
            "pytorch_operator_jobs_restarted_total 4\ntf_operator_is_leader 1\n");
        QStringList rows;
        for (const OperatorCounter &one :
             currentJobCounters({&page}, {{"pytorch", "pytorchjobs"}, {"tensorflow", "tfjobs"}}))
            rows.append(u"%1/%2 %3 %4"_s.arg(one.resource, one.namespaceName, one.event).arg(one.total));
        QCOMPARE(rows, (QStringList{"pytorchjobs/ restarted 4", "pytorchjobs/a created 1",
                                    "tfjobs/ deleted 2", "tfjobs/b failed 3"}));
    }

    void histogramsGiveQuantilesAndFollowersAreDropped()
    {
        const auto page = [](int scale) {
            const QString text = u"# TYPE h histogram\nh_bucket{le=\"1\"} %1\nh_bucket{le=\"3\"} "
                                 u"%2\nh_bucket{le=\"+Inf\"} %2\n"
                                 "g{replica_role=\"follower\"} 7\ng{replica_role=\"leader\"} 5\n"_s.arg(scale)
                                     .arg(scale * 5);
            return std::vector<ScrapedPage>{{"a", *Exposition::parse(text.toUtf8())}};
        };
        ScrapeLedger ledger("kueue", false, {});
        ledger.advance(page(100), start);
        std::vector<Series> buckets;
        double gauge = 0;
        for (const Observation &observation : ledger.advance(page(102), start + 15s)) {
            if (observation.metric == "h")
                buckets.push_back({observation.labels, {observation.value}});
            gauge += observation.metric == "g" ? observation.value : 0;
        }
        QCOMPARE(gauge, 5.0);
        const SeriesSet set = shapeSeries({.grid = {.count = 1}, .recordedSeconds = {15}},
                                          {"h", SeriesQuery::Mode::Quantile, 0.6}, buckets);
        QCOMPARE(set.series.at(0).overall, 2.0);
        QCOMPARE(ledger.index()["h"].type, MetricType::Histogram);
    }
};

BATCHSCOPE_TEST_MAIN(TestLedger)
#include "tst_ledger.moc"
