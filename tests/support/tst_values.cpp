#include "models/support/format.h"
#include "models/support/kubenames.h"
#include "models/support/quantity.h"
#include "models/support/settings.h"
#include "tests/fixtures/testing.h"

using namespace batchscope;
using namespace batchscope::test;

class TestValues : public QObject
{
    Q_OBJECT

private slots:
    void init() { resetHome(); }

    void quantity_data()
    {
        QTest::addColumn<qint64>("millis");
        QTest::addColumn<qint64>("units");
        const auto row = [](const char *text, qint64 millis, qint64 units) {
            QTest::newRow(text) << millis << units;
        };
        constexpr qint64 most = std::numeric_limits<qint64>::max();
        row("250m", 250, 1);
        row("2", 2000, 2);
        row(" +5. ", 5000, 5);
        row(".5", 500, 1);
        row("-1.5", -1500, -2);
        row("1999000001n", 2000, 2);
        row("1999000000n", 1999, 2);
        row("137294u", 138, 1);
        row("0.5n", 1, 1);
        row("1e-3", 1, 1);
        row("1E3", 1'000'000, 1000);
        row("1e+2", 100'000, 100);
        row("1e-400", 1, 1);
        row("0e999", 0, 0);
        row("1k", 1'000'000, 1000);
        row("1.5Gi", 1'610'612'736'000, 1'610'612'736);
        row("0.1Gi", 107'374'182'400, 107'374'183);
        row("1E", most, 1'000'000'000'000'000'000);
        row("1Ei", most, qint64(1) << 60);
        row("100Ei", most, most);
    }

    void quantity()
    {
        const std::optional<Quantity> parsed = Quantity::parse(QTest::currentDataTag());
        QVERIFY(parsed);
        QTEST(parsed->millis(), "millis");
        QTEST(parsed->units(), "units");
    }

    void refusesWhatIsNoQuantity()
    {
        for (const char *text : {"", " ", ".", "-", "Gi", "1K", "1ki", "1GB", "1 Gi", "1e3m", "1e1.5", "1e",
                                 "1e+-3", "1e99", "0x10"})
            QVERIFY2(!Quantity::parse(text), text);
    }

    void onlyBinaryQuantitiesAreCapped()
    {
        QCOMPARE(Quantity::parse("12E")->roundedToUnits(), 12e18);
        QCOMPARE(Quantity::parse("9999E")->times(1).roundedToUnits(), 9999e18);
        QCOMPARE(Quantity::parse("12Ei")->roundedToUnits(), double(std::numeric_limits<qint64>::max()));
    }

    void sumsRoundOnce() { QCOMPARE((*Quantity::parse("400u") + *Quantity::parse("400u")).millis(), 1); }

    void durations()
    {
        QVERIFY(parseDuration("30s") == 30s);
        QVERIFY(parseDuration("1m30s") == 90s);
        QVERIFY(parseDuration("1.5h") == 90min);
        QVERIFY(parseDuration("250ms") == 250ms);
        for (const char *text : {"", "30", "s", "-1s", "1s ", "1w", "999999999d"})
            QVERIFY2(!parseDuration(text), text);
    }

    void timesNeedAZone()
    {
        QCOMPARE(toRfc3339(*parseRfc3339("2026-12-25T07:00:00.5+01:00")), "2026-12-25T06:00:00Z");
        QCOMPARE(toRfc3339(Timestamp::min() + 1s), "0001-01-01T00:00:00Z");
        QCOMPARE(toRfc3339(Timestamp::max()), "9999-12-31T23:59:59Z");
        QVERIFY(!parseRfc3339("2026-12-25T07:00:00"));
    }

    void formats_data()
    {
        QTest::addColumn<QString>("actual");
        QTest::newRow("90.7") << formatDecimal(90.66);
        QTest::newRow("0.025") << formatDecimal(0.025);
        QTest::newRow("1,280") << formatDecimal(1280.2);
        QTest::newRow("1.2 TiB") << formatBytes(1.2 * 1024 * 1024 * 1024 * 1024);
        QTest::newRow("49%") << formatPercent(49.99);
        QTest::newRow("90%") << formatPercent(89.99999999999999);
        QTest::newRow("–") << formatPercent(std::nullopt);
        QTest::newRow("1 job") << countOf(1, "job", "jobs");
        QTest::newRow("0 s") << formatAge(-5s);
        QTest::newRow("3 h") << formatAge(200min);
        QTest::newRow("a [2J b c") << plainLine(u"a\x1b[2J\nb\u202ec"_s);
        QTest::newRow("abc…") << plainLine("abcdef", 3);
        QTest::newRow("'it'\\''s $(here)'") << shellQuoted("it's $(here)");
        QTest::newRow("got [hidden]") << redacted("got s3cr3t-value", {"s3cr3t-value", "got"});
    }

    void formats()
    {
        QFETCH(QString, actual);
        QCOMPARE(actual, QString::fromUtf8(QTest::currentDataTag()));
    }

    void namespaces()
    {
        QCOMPARE(*parseNamespaces(" a, b-1 ,a\nc"), (QStringList{"a", "b-1", "c"}));
        VERIFY_CONTAINS(errorOf(parseNamespaces("ok, ../secrets")), "../secrets");
    }

    void settingsOfVersionOneOpenWholeAndKeepWhatTheyDoNotKnow()
    {
        const QString path = writeFile(".config/batchscope/settings.json", R"({"version": 1, "later": 5,
            "contexts": {"arn:aws/é": {"namespaces": ["a", "b"], "importDeclined": true}}})");
        QVERIFY(
            Settings().changeContext("other", [](ContextSettings &settings) { settings.namespaces << "c"; }));
        QCOMPARE(Settings().forContext("arn:aws/é")->namespaces, (QStringList{"a", "b"}));
        QVERIFY(Settings().forContext("arn:aws/é")->importDeclined);
        QCOMPARE(Settings().forContext("other")->namespaces, QStringList{"c"});
        VERIFY_CONTAINS(contentOf(path), R"("later": 5)");
    }

    void unusableSettingsAreLeftAlone_data()
    {
        QTest::addColumn<QByteArray>("content");
        QTest::newRow("damaged") << QByteArray("{\"version\": 1, \"cont");
        QTest::newRow("newer") << QByteArray(R"({"version": 2})");
    }

    void unusableSettingsAreLeftAlone()
    {
        QFETCH(QByteArray, content);
        const QString path = writeFile(".config/batchscope/settings.json", content);
        VERIFY_CONTAINS(errorOf(Settings().saveEdits({}, {}, {.history = {.mebibytes = 1}})),
                        QTest::currentDataTag());
        QCOMPARE(contentOf(path), content);
    }
};

BATCHSCOPE_TEST_MAIN(TestValues)
#include "tst_values.moc"
