#include "models/metrics/matchers.h"
#include "models/metrics/promql.h"
#include "models/metrics/storeaddress.h"
#include "tests/fixtures/objects.h"
#include "tests/fixtures/testing.h"

using namespace batchscope;
using namespace batchscope::test;

class TestPromQl : public QObject
{
    Q_OBJECT

private slots:
    void everySelectorIsNarrowed_data()
    {
        QTest::addColumn<QString>("narrowed");
        // Each is its own input once the marks, which stand for our matchers, are taken out.
        for (const char *text : {"up{§}", "1 + 2e-3", "sum by (job) (rate(a:b{§}[5m:30s] offset -1h))",
                                 "sum(a{§}) without (b, c)", "a{x=\"}{\",§} / on (x) group_left (y) b{§}",
                                 "a{§} > bool Inf or b{§} unless ignoring (x) c{§}", "{__name__=~'a|b',§}",
                                 "label_replace(a{§}, \"b\", \"c(d)\", `e`, \"\")", "a{§} @ start() AND b{§}",
                                 "topk(3, a{§}) * -b{§}", "count{§} + offset{§}",
                                 "a{x=\"1\",§ or or=\"2\",§} default b{§}", "a{§} * on () group_left b{§}"})
            QTest::newRow(text) << text;
    }

    void everySelectorIsNarrowed()
    {
        QFETCH(QString, narrowed);
        const QString plain = QString(narrowed).remove("{§}").remove(",§");
        QCOMPARE(narrowedBy(plain, "§").remove(' '), narrowed.remove(' '));
        QCOMPARE(narrowedBy(plain, {}), plain);
    }

    void aCommentHidesNothing()
    {
        QCOMPARE(narrowedBy("a # b{\n+ c{}", "x=\"1\""), "a{x=\"1\"} + c{x=\"1\"}");
    }

    void aSelectorIsOnlyMatchers()
    {
        QCOMPARE(*parseMatchers(" {a=\"1\", b !~ 'x,}' ,} "), "a=\"1\", b !~ 'x,}'");
        QCOMPARE(*parseMatchers({}), "");
        for (const char *text : {"cluster=prod", "prod", "up{a=\"1\"}", "__name__=\"up\"",
                                 "a=\"1\"} or up{b=\"2\"", "a=\"1\" b=\"2\""})
            QVERIFY2(!parseMatchers(text), text);
    }

    void labelValuesStayText()
    {
        const QString query =
            *toPromQl({.metric = "m", .filter = {{"a", "x\"} or y{\\"}}, .namespaces = {"a.b", "ü"}}, {5min});
        VERIFY_CONTAINS(query, "{__name__=\"m\",job_namespace=~\"a\\\\.b|ü\",a=\"x\\\"} or y{\\\\\"}[300s]");
        QVERIFY(!toPromQl({.metric = "m", .groupBy = {"a) (b"}}, {5min}));
    }

    void anAddressKeepsItsPathAndParameters()
    {
        using Parameters = QList<std::pair<QString, QString>>;
        const StoreAddress url = *StoreAddress::parse("https://h/p/?storeMatch[]={a=\"b c\"}&x=1+2&x=%2B");
        QCOMPARE(url.fullPath(), "/p");
        QCOMPARE(url.parameters, (Parameters{{"storeMatch[]", "{a=\"b c\"}"}, {"x", "1 2"}, {"x", "+"}}));
        const StoreAddress service =
            *StoreAddress::parse("m/https:vm:http/select/1:2/prometheus?extra_label=a=b");
        QCOMPARE(service.fullPath(),
                 "/api/v1/namespaces/m/services/https:vm:http/proxy/select/1:2/prometheus");
        QCOMPARE(service.parameters, (Parameters{{"extra_label", "a=b"}}));
        QVERIFY(!StoreAddress::parse("m/vm:80/../../secrets"));
    }

    void onlyServicesThatAnswerQueriesAreOffered()
    {
        QStringList offered;
        for (const QString &entry :
             QStringList{"prometheus-operated:9090", "kps-kube-prometheus-stack-prometheus:9090",
                         "prometheus-server:80", "thanos-query-frontend:9090", "vmselect-main:8481",
                         "mimir-query-frontend:8080", "prometheus-grafana:80",
                         "prometheus-prometheus-node-exporter:9100", "prometheus-agent-operated:9090",
                         "prometheus-alertmanager:9093", "shop:9090"}) {
            const QByteArray bytes =
                toBytes(object("m/" + entry.section(':', 0, 0),
                               "spec: {ports: [{port: 1}, {port: " + entry.section(':', 1) + "}]}"));
            JsonParser parser;
            offered += storeAddressOf(*parser.parse(viewOf(bytes))).split(' ', Qt::SkipEmptyParts);
        }
        QCOMPARE(offered,
                 (QStringList{"m/prometheus-operated:9090", "m/kps-kube-prometheus-stack-prometheus:9090",
                              "m/prometheus-server:80", "m/thanos-query-frontend:9090",
                              "m/vmselect-main:8481/select/0/prometheus",
                              "m/mimir-query-frontend:8080/prometheus"}));
    }
};

BATCHSCOPE_TEST_MAIN(TestPromQl)
#include "tst_promql.moc"
