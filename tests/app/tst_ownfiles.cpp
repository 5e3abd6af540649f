#include "tests/fixtures/fakeserver.h"
#include "tests/fixtures/openwindow.h"
#include "tests/fixtures/serving.h"

#include <QLineEdit>

#include <future>

using namespace batchscope;
using namespace batchscope::test;

namespace {

void writeSettings(const QByteArray &content)
{
    writeFile(Settings().path(), content);
}

constexpr auto sweeps = R"(version: 1
frameworks:
  - name: Sweep
    group: example.com
    plural: sweeps
    states:
      - {state: running, condition: Ready}
    pods: [{each: spec, template: template, count: [{path: trials}]}]
)";

} // namespace

/// settings.json and frameworks.yaml, as operators write them.
class TestOwnFiles : public QObject
{
    Q_OBJECT

    FakeServer m_server;

private slots:
    void initTestCase()
    {
        m_server.api().put(
            {"example.com", "sweeps", "v1"},
            object("a/search", "spec: {trials: 4, template: {" + podSpec("nvidia.com/gpu: 1") +
                                   "}}, status: {code: 2, conditions: [{type: Ready, status: 'True'}]}"));
    }

    void init()
    {
        resetHome();
        writeFile(".kube/config", kubeconfig(m_server.cluster()));
    }

    void aMistakeInTheSettingsIsNamed_data()
    {
        QTest::addColumn<QString>("content");
        QTest::addColumn<QString>("said");
        QTest::addColumn<bool>("mayPrune");
        const auto row = [](const char *name, const QString &content, const QString &said, bool mayPrune) {
            QTest::newRow(name) << content << said << mayPrune;
        };
        row("days in quotes", R"({"history": {"days": "365"}})", "\"history.days\" must be a whole number",
            false);
        row("no days", R"({"history": {"days": 0}})", "from 1 to 3650", false);
        row("null days", R"({"history": {"days": null}})", "history.days", false);
        row("days alone", R"({"history": 365})", "\"history\" must be an object", false);
        row("misspelt history", R"({"histroy": {"days": 365}})", "\"histroy\" is not a setting", false);
        row("misplaced history", R"({"contexts": {"a": {"history": {}}}})", "contexts.a.history", false);
        row("twice within a list", R"({"views": [{"name": "a", "name": "b"}]})",
            "\"views.1.name\" is given twice", true);
        row("history twice", R"({"history": {"days": 365}, "history": {}})", "given twice", false);
        row("misspelt key", R"({"contexts": {"a": {"load": {"hotPrecent": 4}}}})",
            "contexts.a.load.hotPrecent", true);
        row("text for a list", R"({"contexts": {"a": {"groups": "prod"}}})", "must be a list", true);
        row("text for a flag", R"({"notify": {"findings": "true"}})", "true or false", true);
        row("unknown theme", R"({"theme": "black"})", "system, light, dark", true);
        row("cold above hot", R"({"contexts": {"a": {"load": {"hotPercent": 10}}}})", "has 20 and 10", true);
        row("trailing comma", "{\n\"theme\": \"dark\",\n}", "line 3: JSON allows no comma", false);
        row("comment", "{\n\"theme\": \"dark\" // at night\n}", "line 2: JSON allows no comments", false);
        row("version in quotes", R"({"version": "1"})", "\"version\" must be", false);
        row("empty", "\n", "it is empty", false);
    }

    void aMistakeInTheSettingsIsNamed()
    {
        QFETCH(QString, content);
        QFETCH(QString, said);
        QFETCH(bool, mayPrune);
        writeSettings(content.toUtf8());
        const Outcome outcome = runBatchscope({"contexts", "list"});
        QCOMPARE(outcome.status, 0);
        VERIFY_CONTAINS(outcome.err, Settings().path());
        VERIFY_CONTAINS(outcome.err, said);
        QCOMPARE(Settings().followHistoryLimits()().has_value(), mayPrune);
    }

    void settingsReadAlikeHoweverAnEditorSavesThem()
    {
        const QString text = u"{\r\n\t\"teamLabel\": \"équipe\"\r\n}"_s;
        for (const auto encoding :
             {QStringConverter::Utf8, QStringConverter::Utf16LE, QStringConverter::Utf16BE}) {
            writeSettings(QStringEncoder(encoding, QStringConverter::Flag::WriteBom).encode(text));
            QCOMPARE(Settings().preferences().teamLabel, u"équipe"_s);
            QCOMPARE(Settings().mistakes(), QStringList());
        }
    }

    void theLastLimitsHoldWhileTheSettingsAreUnreadableOrGone()
    {
        writeSettings(R"({"history": {"days": 90}})");
        const ReadHistoryLimits read = Settings().followHistoryLimits();
        writeSettings(R"({"history": {"days": 365}})");
        QCOMPARE(read()->retention.count(), 365);
        writeSettings("{");
        QCOMPARE(read()->retention.count(), 365);
        QVERIFY(QFile::remove(Settings().path()));
        QCOMPARE(read()->retention.count(), 365);

        // A later run knows them too, even after a save has begun a new file.
        QVERIFY(Settings().changePreferences([](Preferences &one) { one.teamLabel = "team"; }));
        QCOMPARE(Settings().followHistoryLimits()()->retention.count(), 365);
        QCOMPARE(Settings().valuesFor("a").history.retention.count(), 365);
        writeSettings(R"({"history": {"days": 7}})");
        QCOMPARE(read()->retention.count(), 7);
        writeSettings("{}");
        QCOMPARE(read()->retention.count(), 30);
    }

    void writersAtOnceLoseNothingAndMendNothing()
    {
        writeSettings(R"({"contexts": {"a": {"load": {"hotPercent": "40"}}}})");
        std::vector<std::future<bool>> writers;
        writers.reserve(8);
        for (int i = 0; i < 8; ++i)
            writers.push_back(std::async(std::launch::async, [i] {
                return Settings()
                    .changeContext("a", [i](ContextSettings &one) { one.groups << QString::number(i); })
                    .has_value();
            }));
        for (std::future<bool> &writer : writers)
            QVERIFY(writer.get());
        QCOMPARE(Settings().forContext("a")->groups.size(), 8);
        VERIFY_CONTAINS(contentOf(Settings().path()), R"("hotPercent": "40")");
    }

    void noSaveTurnsADoubtAboutHistoryIntoThirtyDays()
    {
        const QByteArray twice = R"({"history": {"days": 365}, "history": {"mebibytes": 1024}})";
        writeSettings(twice);
        VERIFY_CONTAINS(
            errorOf(Settings().changePreferences([](Preferences &one) { one.teamLabel = "team"; })), "twice");
        QCOMPARE(contentOf(Settings().path()), twice);

        writeSettings(R"({"history": 365})");
        const SettingsValues before = Settings().valuesFor("a");
        SettingsValues after = before;
        after.history.mebibytes = 1024;
        QVERIFY(Settings().saveEdits("a", before, after));
        QCOMPARE(Settings().followHistoryLimits()()->retention, mostHistory.retention);
    }

    void thePreferencesSaveOnlyWhatWasEdited()
    {
        OpenWindow ui({pathInHome(".kube/config")});
        ui.press(Qt::Key_Comma);
        writeSettings(
            R"({"history": {"days": 365}, "theme": "light", "contexts": {"test": {"scraping": false}}})");
        QTest::keyClicks(ui.visible<QLineEdit>("teamLabel"), "team");
        ui.window().findChild<QLineEdit *>("namespaces")->setText("vision");
        QVERIFY(ui.click("Save"));
        QCOMPARE(QJsonDocument::fromJson(contentOf(Settings().path())).object(),
                 yaml("{version: 1, history: {days: 365}, theme: light, teamLabel: team, contexts: {test: "
                      "{scraping: false, namespaces: [vision]}}}"));
    }

    void theWindowServeAndDoctorTellOfAMistake()
    {
        OpenWindow ui({pathInHome(".kube/config")});
        const Serving serving({});
        writeSettings(R"({"history": {"days": "365"}})");
        writeFile(Workspace::frameworksFile(), QByteArray(sweeps).replace("Ready", "Ready=True"));
        const QString doctor = runBatchscope({"doctor"}).out;
        VERIFY_CONTAINS(doctor.section('\n', 0, 0), "2 mistakes");
        for (const char *place : {"history.days", "frameworks.yaml, line 7"}) {
            EVENTUALLY(ui.text("filesBanner").contains(place) && serving.log().contains(place));
            VERIFY_CONTAINS(doctor, place);
        }
        writeSettings("{}");
        writeFile(Workspace::frameworksFile(), sweeps);
        EVENTUALLY(!ui.visible("filesBanner"));
    }

    void aRuleThatCannotWorkIsNamedAndTheRestHolds_data()
    {
        QTest::addColumn<QString>("from");
        QTest::addColumn<QString>("to");
        QTest::addColumn<QString>("said");
        QTest::addColumn<QString>("job");
        const auto row = [](const char *name, const QString &from, const QString &to, const QString &said,
                            const QString &job) { QTest::newRow(name) << from << to << said << job; };
        row("a number", "condition: Ready", "when: {status.code: 2}", "", "running 4");
        row("a number in quotes", "condition: Ready", "when: {status.code: ['1', '2']}", "", "running 4");
        row("no template there", "template: template", "template: spec.template", "", "running -1");
        row("a condition with its status", "Ready", "Ready=True", "line 7", "unknown 4");
        row("JSONPath", "path: trials", "path: '{.trials}'", "line 8", "running -1");
        row("an index", "each: spec", "each: 'spec.workers[0]'", "line 8", "running -1");
        row("a number for a path", "{path: trials}", "{path: trials, atMost: 2}",
            "takes the path of a number", " -1");
        row("a plural in capitals", "sweeps", "SWEEPS", "line 5", " -1");
        row("a group with its version", "example.com", "example.com/v1", "line 4", " -1");
        row("a repeated key",
            "    plural:", "    plural: others\n    plural:", "line 6: \"plural\" is given again",
            "running 4");
        row("a second document", "}]}]\n", "}]}]\n---\nversion: 1\n", "line 10: a second document",
            "running 4");
        row("a tab", "    plural", "\tplural", "line 5: it is indented with a tab", " -1");
        row("a no-break space", "group: ", u"group:\u00a0"_s, "line 4: it has a no-break space", " -1");
    }

    void aRuleThatCannotWorkIsNamedAndTheRestHolds()
    {
        QFETCH(QString, from);
        QFETCH(QString, to);
        QFETCH(QString, said);
        writeFile(Workspace::frameworksFile(), QString(sweeps).replace(from, to).toUtf8());
        const Outcome report = runBatchscope({"report", "-o", "json"});
        const QJsonValue job = rowWith(report.cluster()["jobs"], "search");
        QTEST(QString(job["state"].toString() + ' ' + QString::number(job["gpus"].toInt(-1))), "job");
        QCOMPARE(report.err.count("frameworks.yaml"), said.isEmpty() ? 0 : 1);
        VERIFY_CONTAINS(report.err, said);
        VERIFY_CONTAINS(rowWith(report.cluster()["sources"], "frameworks.yaml")["detail"].toString(), said);
    }
};

BATCHSCOPE_TEST_MAIN(TestOwnFiles)
#include "tst_ownfiles.moc"
