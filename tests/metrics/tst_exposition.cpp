#include "models/metrics/exposition.h"
#include "models/metrics/targets.h"
#include "models/schedulers/schedulerlist.h"
#include "models/support/gzip.h"
#include "models/support/limits.h"
#include "tests/fixtures/objects.h"

#include <QBuffer>
#include <QRandomGenerator>

using namespace batchscope;
using namespace batchscope::test;

namespace {

QStringList describe(const Exposition &page)
{
    QStringList lines;
    for (const Sample &sample : page.samples()) {
        QStringList parts{fromUtf8(sample.name)};
        const Labels labels = sample.labels();
        for (const auto &[name, value] : labels.asKeyValueRange())
            parts.append(name + '=' + value);
        lines.append(parts.join('|') + ' ' + QString::number(sample.value));
    }
    return lines;
}

QByteArray gzipped(const QByteArray &bytes)
{
    mustRun("gzip", {"-f", writeFile("page", bytes)});
    return contentOf("page.gz");
}

} // namespace

class TestExposition : public QObject
{
    Q_OBJECT

private slots:
    void gzipIsUnpackedAsItArrivesInAnyPieces()
    {
        QRandomGenerator random(1);
        QByteArray plain;
        while (plain.size() < 100'000)
            plain += QByteArray::number(random.generate()).repeated(random.bounded(20));
        const QByteArray packed = gzipped(plain.first(999)) + gzipped(plain.sliced(999));
        for (int round = 0; round < 20; ++round) {
            QBuffer arrived;
            arrived.open(QIODevice::ReadOnly);
            GzipReader reader(arrived);
            QVERIFY(reader.finish());
            QByteArray unpacked;
            while (arrived.size() < packed.size()) {
                arrived.buffer() += packed.mid(arrived.size(), 1 + random.bounded(2000));
                const int most = 1 + random.bounded(5000);
                for (QByteArray chunk = reader.read(most).value(); !chunk.isEmpty();
                     chunk = reader.read(most).value())
                    unpacked += chunk;
                QVERIFY(!unpacked.isEmpty() || arrived.size() < 200);
            }
            QVERIFY(reader.finish());
            QCOMPARE(unpacked, plain);
        }
    }

    void line_data()
    {
        QTest::addColumn<QString>("expected");
        const auto row = [](const char *line, const char *expected) { QTest::newRow(line) << expected; };
        row("a:b_c 1.5e3", "a:b_c 1500");
        row("  a\t{ b = \"1\" , c=\"\", }  -2 ", "a|b=1|c= -2");
        row("a{}+Inf", "a inf");
        row("a NaN 1700000000000", "a nan");
        row("a -Inf 1700000000.5", "a -inf");
        row("a{b=\"q\\\"\\\\\\n} #,é\"} 1", "a|b=q\"\\\n} #,é 1");
        row("a_bucket{le=\"1\"} 3 # {trace=\"x\"} 0.5 17", "a_bucket|le=1 3");
        row("{\"my.name\",\"my.label\"=\"1\"} 2", "my.name|my.label=1 2");
        for (const char *bad : {"a", "a{b=\"1\"}", "1a 2", "a-b 1", "a one", "a 1 2 3", "a 1 soon",
                                "a{b=1} 2", "a{b=\"1} 2", "a{b} 1", "a{b=\"1\" c=\"2\"} 3",
                                "a{b=\"1\",b=\"2\"} 3", "{b=\"1\"} 2", "a 1 # note", "a 1e999", "a 0x10"})
            row(bad, "");
    }

    void line()
    {
        QFETCH(QString, expected);
        const Result<Exposition> page = Exposition::parse(
            "# a comment\nfirst 1\n" + QByteArray(QTest::currentDataTag()) + "\n\nlast 2\n# EOF");
        QStringList lines{"first 1", expected, "last 2"};
        lines.removeAll(QString(""));
        QCOMPARE(describe(*page), lines);
        QCOMPARE(page->badLines(), expected.isEmpty() ? 1 : 0);
    }

    void savedFormsReadLikeThePlainOne()
    {
        const QByteArray plain = "a{b=\"é\"} 1\nc 2\n";
        const QByteArray wide = QStringEncoder(QStringConverter::Utf16LE, QStringConverter::Flag::WriteBom)
                                    .encode(QString::fromUtf8(plain));
        for (const QByteArray &form : {QByteArray(plain).replace("\n", "\r\n"), "\xef\xbb\xbf" + plain, wide,
                                       gzipped(plain), gzipped(wide), plain.trimmed()})
            QCOMPARE(describe(*Exposition::parseFile(form)), (QStringList{"a|b=é 1", "c 2"}));
    }

    void refusals()
    {
        VERIFY_CONTAINS(errorOf(Exposition::parse("<html>\n<p>Sign in</p>")), "not a metrics page");
        VERIFY_CONTAINS(errorOf(Exposition::parse(gzipped("a 1\n").chopped(6))), "damaged or cut short");
        VERIFY_CONTAINS(errorOf(Exposition::parse(gzipped(QByteArray(limits::metricsPageBytes + 1, '\n')))),
                        "limit of 64 MiB");
        VERIFY_CONTAINS(
            errorOf(Exposition::parse(QByteArray("a 1\n").repeated(limits::metricsPageSamples + 1))),
            "limit of 1,000,000");
    }

    void samplesFindTheirFamily()
    {
        const Exposition page =
            *Exposition::parse("# TYPE h histogram\n# HELP h How long.\n# TYPE c counter\n# TYPE g gauge\n");
        QCOMPARE(page.familyOf("h_bucket").type, MetricType::Histogram);
        QVERIFY(page.familyOf("h_sum").help == "How long.");
        QCOMPARE(page.familyOf("c_total").type, MetricType::Counter);
        QCOMPARE(page.familyOf("g_total").type, MetricType::Untyped);
    }

    void theCommandPrintsARowForEachSample()
    {
        const Outcome outcome =
            run(programPath(), {"metrics", "-", "-o", "json"}, {}, "a{b=\"c\"} 1.5\n?\nd NaN\ne +Inf\n");
        QCOMPARE(outcome.status, 0);
        QCOMPARE(outcome.json(), yaml("x: [{name: a, labels: {b: c}, value: 1.5}, {name: d, labels: {}, "
                                      "value: NaN}, {name: e, labels: {}, value: +Inf}]")["x"]);
        VERIFY_CONTAINS(outcome.err, "1 bad line was skipped, the first being line 2");
    }

    void operatorsAreKnownByTheirLabels_data()
    {
        QTest::addColumn<QString>("labels");
        QTest::addColumn<QString>("containers");
        const auto row = [](const char *expected, const char *labels, const char *containers) {
            QTest::newRow(expected) << labels << containers;
        };
        const char *kueue = "app.kubernetes.io/name: kueue, control-plane: controller-manager";
        row("training-operator 9000", "control-plane: kubeflow-training-operator",
            "{args: [--metrics-bind-address=:9000]}");
        row("tf-operator 8443", "name: tf-job-operator", "{}");
        row("pytorch-operator 1234", "name: pytorch-operator",
            "{ports: [{name: monitoring-port, containerPort: 1234}]}");
        row("mpi-operator 0", "app: mpi-operator", "{}");
        row("mpi-operator 8081", "app: mpi-operator", "{command: [op, -monitoring-port, '8081']}");
        row("trainer https:8443", "app.kubernetes.io/name: trainer, app.kubernetes.io/component: manager",
            "{}");
        row("volcano-controllers 8081", "app: volcano-controller", "{}");
        row("kueue https:8443", kueue, "{name: manager}");
        row("kueue 8080", kueue, "{name: manager}, {name: kube-rbac-proxy}");
        row("app=mine,!skip https:90", "app: mine", "{}");
        row("none", "app: mine, skip: 'yes'", "{}");
    }

    void operatorsAreKnownByTheirLabels()
    {
        QFETCH(QString, labels);
        QFETCH(QString, containers);
        std::vector<TargetRule> rules = builtInTargetRules();
        rules.push_back(*parseTargetRule("app=mine,!skip https:90/stats"));
        JsonParser parser;
        const auto target =
            targetIn(*parser.parse(viewOf(toBytes(object("a/pod", "spec: {containers: [" + containers + "]}",
                                                         "labels: {" + labels + '}')))),
                     rules);
        QCOMPARE(target
                     ? target->component + (target->https ? " https:" : " ") + QString::number(target->port)
                     : "none",
                 QString(QTest::currentDataTag()));
    }

    void aBadTargetIsExplained()
    {
        for (const char *text :
             {"app=a", "app=a 99999", "app in (a) 80", "app=a 80/../x", "ftp://a", "https://u:p@a/metrics"})
            QVERIFY2(!parseTargetRule(text), text);
    }
};

BATCHSCOPE_TEST_MAIN(TestExposition)
#include "tst_exposition.moc"
