#include "models/support/period.h"
#include "tests/fixtures/failingjobs.h"
#include "tests/fixtures/fakeserver.h"
#include "tests/fixtures/followed.h"
#include "tests/fixtures/objects.h"

#include <QRandomGenerator>

using namespace batchscope;
using namespace batchscope::test;

/// The commands that answer from moments and accounting, on what a real monitor has recorded.
class TestPast : public QObject
{
    Q_OBJECT

    std::unique_ptr<FakeServer> m_server;
    std::unique_ptr<Followed> m_recorder;

    Outcome ask(const QStringList &arguments) const
    {
        return runBatchscope(arguments + QStringList{"--kubeconfig", m_server->context().sourceFile});
    }

    static QJsonArray comparedPartOf(const QJsonValue &cluster)
    {
        return {cluster["jobs"], cluster["nodes"], cluster["queues"], cluster["frameworks"]};
    }

    /// Waits until history has the server's objects as they are, and gives a time at which it does.
    QString recordedTime()
    {
        if (!m_recorder)
            m_recorder = std::make_unique<Followed>(m_server->context());
        const QJsonArray live = comparedPartOf(ask({"report", "-o", "json"}).cluster());
        QString time;
        const auto isRecorded = [&] {
            time = toRfc3339(systemNow() - 1s);
            return comparedPartOf(ask({"report", "-o", "json", "--at", time}).cluster()) == live;
        };
        if (!eventually(isRecorded))
            abandon("History never came to equal " + QJsonDocument(live).toJson() +
                    ask({"report", "-o", "json", "--at", time}).out);
        return time;
    }

    void addJob(const QString &name, const QString &metadata, const PodFacts &pod,
                const QString &condition = {})
    {
        QJsonObject job = jobThatIs(condition, "a/" + name);
        QJsonObject merged = job["metadata"].toObject();
        const QJsonObject more = yaml('{' + metadata + '}');
        for (const QString &key : more.keys())
            merged[key] = more[key];
        job["metadata"] = merged;
        m_server->api().put(jobsResource(), job);
        m_server->api().put(podsResource(), podOf("a/" + name, name + "-0", pod));
    }

    void removeJob(const QString &name)
    {
        m_server->api().remove(podsResource(), "a", name + "-0");
        m_server->api().remove(jobsResource(), "a", name);
    }

private slots:
    void init()
    {
        m_recorder.reset();
        resetHome();
        m_server = std::make_unique<FakeServer>();
        m_server->api().put(nodesResource(),
                            gpuNode("n0", {}, "nvidia.com/gpu: 16", {}, "nvidia.com/gpu.product: H100"));
    }

    void cleanupTestCase() { m_recorder.reset(); }

    void eachMomentIsReportedAsItWasWithoutAskingTheCluster()
    {
        QRandomGenerator random(23);
        std::map<QString, QJsonArray> said;
        for (int round = 0; round < 5; ++round) {
            addJob("job-" + QString::number(round), "labels: {owner: u1}",
                   {.state = random.bounded(2) == 0 ? runningFor(30) : exited(137, "OOMKilled"),
                    .limits = "nvidia.com/gpu: 2"});
            removeJob("job-" + QString::number(random.bounded(4) - 1 + round / 4));
            if (round == 2)
                m_recorder.reset();
            said[recordedTime()] = comparedPartOf(ask({"report", "-o", "json"}).cluster());
        }
        m_recorder.reset();

        const qsizetype requests = m_server->requests().size();
        for (const auto &[time, expected] : said) {
            const QJsonValue cluster = ask({"report", "-o", "json", "--at", time}).cluster();
            QCOMPARE(comparedPartOf(cluster), expected);
            QCOMPARE(cluster["recordedAt"], time);
        }
        QCOMPARE(m_server->requests().size(), requests);
        QCOMPARE(ask({"report", "--at", "1h"}).status, 1);
        QCOMPARE(ask({"report", "--at", "teatime"}).status, 2);
        QCOMPARE(ask({"report", "--at", "2999-01-01"}).status, 2);
    }

    void aNamespaceFilterDoesNotNarrowWhatIsRecorded()
    {
        addJob("hidden", {}, {.state = runningFor(30)});
        MonitorOptions options = quickOptions();
        options.analysis.namespaces = QStringList{"b"};
        m_recorder = std::make_unique<Followed>(m_server->context(), options);
        QCOMPARE(ask({"report", "-o", "json", "--at", recordedTime()}).cluster()["jobs"][0]["name"],
                 "hidden");
    }

    void aChartUnderAPastTimeIsOfThatTime()
    {
        addJob("early", "annotations: {owner: u-early}", {.state = runningFor(30)});
        const QString then = recordedTime();
        removeJob("early");
        addJob("late", "annotations: {owner: u-late}", {.state = runningFor(3)});
        recordedTime();

        const QString file = pathInHome("owners.csv");
        QCOMPARE(ask({"export", "jobs-per-owner", "--until", then, "--file", file}).status, 0);
        QVERIFY(contentOf(file).contains("u-early") && !contentOf(file).contains("u-late"));
        const Outcome unrecorded =
            ask({"export", "jobs-per-owner", "--until", "3h", "--file", pathInHome("none.csv")});
        QCOMPARE(unrecorded.status, 1);
        VERIFY_CONTAINS(unrecorded.err, "was not recorded");
        QVERIFY(!QFile::exists(pathInHome("none.csv")));

        // A board's charts over time need no moment.
        writeFile(
            ".config/batchscope/settings.json",
            R"({"version": 1, "contexts": {"test": {"boards": [{"name": "b", "charts": [{"chart": "jobs-created"}]}]}}})");
        QCOMPARE(ask({"export", "board:b", "--until", "3h", "--file", pathInHome("board.png")}).status, 0);
    }

    void aDeletedJobIsExplainedWithItsOwnerAndNodes()
    {
        addJob("hungry", "labels: {owner: u1}", {.state = runningFor(60)});
        recordedTime();
        addJob("hungry", "labels: {owner: u1}", {.state = exited(137, "OOMKilled", 0)}, "Failed");
        recordedTime();
        removeJob("hungry");
        recordedTime();

        const QJsonValue job = ask({"explain", "a/hungry", "-o", "json"}).json()["job"];
        QCOMPARE((QJsonArray{job["fromHistory"], job["state"], job["owner"], job["team"], job["nodes"],
                             job["failure"]["cause"]}),
                 (QJsonArray{true, "failed", "u1", "a", QJsonArray{"n0"}, "out-of-memory"}));
        QVERIFY(rowWith(job["timeline"], "On a node", "event")["detail"].toString().startsWith("n0"));

        m_server->setFault([](const SeenRequest &) { return Answer{503}; });
        const Outcome offline = ask({"explain", "a/hungry", "--timeout", "2s"});
        QCOMPARE(offline.status, 1);
        VERIFY_CONTAINS(offline.out, "The cluster cannot be read, so this is the last job");
    }

    void ownerKeysInTheSettingsReplaceTheUsualOnes()
    {
        writeFile(".config/batchscope/settings.json",
                  R"({"version": 1, "ownerKeys": ["example.com/by"], "teamLabel": "team"})");
        addJob("job", "labels: {owner: usual, team: red}, annotations: {example.com/by: chosen}", {});
        const QJsonValue job = ask({"report", "-o", "json"}).cluster()["jobs"][0];
        QCOMPARE((QJsonArray{job["owner"], job["team"]}), (QJsonArray{"chosen", "red"}));
    }

    void theDigestStandsAloneAndKeepsTextAsText()
    {
        writeFile(".config/batchscope/settings.json",
                  R"({"version": 1, "prices": {"currency": "<b>", "gpuHour": {"H100": 3}}})");
        m_server->api().put(nodesResource(), gpuNode("broken", {}, "nvidia.com/gpu: 7", "nvidia.com/gpu: 8"));
        addJob("done", "annotations: {owner: '<script>%1</script>'}", {.state = exited(137, "OOMKilled")},
               "Failed");
        recordedTime();

        const QString page = pathInHome("week.html");
        EVENTUALLY(ask({"export", "digest", "--file", page}).status == 0 &&
                   contentOf(page).contains("<td>broken</td>"));
        const QString html = QString::fromUtf8(contentOf(page));
        for (const char *part :
             {"&lt;script&gt;%1&lt;/script&gt;", "6.7 GPU-hours at a cost of 20.00 &lt;b&gt;",
              "<td>Out of memory</td>", "<td>H100</td>", "of the period was recorded", "was not measured"})
            VERIFY_CONTAINS(html.section("<body", 1), part);
        QCOMPARE(html.section("class=\"lead\"", 1).section("</ul>", 0, 0).count("<li>"), 5);
        QVERIFY(!html.contains("<script") && !html.contains(QRegularExpression("(src|href)=\"(?!data:)")));

        QCOMPARE(ask({"export", "digest", "--file", pathInHome("week.pdf")}).status, 0);
        QVERIFY(contentOf(pathInHome("week.pdf")).startsWith("%PDF-") &&
                contentOf(pathInHome("week.pdf")).trimmed().endsWith("%%EOF"));
        QCOMPARE(ask({"export", "digest", "--file", pathInHome("week.png")}).status, 2);

        // The pod tells that it ran then, but nothing else of that time is known.
        QCOMPARE(ask({"export", "digest", "--since", "9h", "--until", "8h", "--file", page}).status, 1);
        QCOMPARE(QString::fromUtf8(contentOf(page)), html);
    }

    void aTimeOfDayMeansItsLastOccurrence()
    {
        const Timestamp now = parseRfc3339("2026-12-21T09:00:00Z").value_or(Timestamp());
        const auto read = [now](const QString &text) {
            return parsePastTime("--at", text, now, QTimeZone::utc()).map(toRfc3339).value_or("refused");
        };
        QCOMPARE(read("3:00"), "2026-12-21T03:00:00Z");
        QCOMPARE(read(" 23:15:30 "), "2026-12-20T23:15:30Z");
        QCOMPARE(read("90m"), "2026-12-21T07:30:00Z");
        QCOMPARE(read("25:00"), "refused");
    }

    void pricesAreReadAsTypedOrRefused()
    {
        const Prices prices{"EUR", *Prices::parse(" H100 = 4.1, *=0,")};
        QCOMPARE(prices.toText(), "*=0, H100=4.1");
        for (const char *text : {"H100", "H100=4,1", "=2", "*=-1", "*=nan"})
            VERIFY_CONTAINS(errorOf(Prices::parse(text)), "is not a price");
        writeFile(".config/batchscope/settings.json",
                  R"({"version": 1, "prices": {"gpuHour": {"H100": "4", "*": 1}}})");
        QVERIFY(!Settings().preferences().prices.of("H100"));
    }
};

BATCHSCOPE_TEST_MAIN(TestPast)
#include "tst_past.moc"
