#include "models/metrics/promql.h"
#include "models/metrics/storescope.h"
#include "tests/fixtures/testing.h"

#include <QRandomGenerator>

using namespace batchscope;
using namespace batchscope::test;

namespace {

using Answer = std::vector<MetricValue>;

/// `labels` is as in "cluster=prod job=x". Each call makes machines of its own.
Answer seen(const QString &witness, const QString &nodes, const QString &labels = {})
{
    static int machines = 0;
    Answer answer;
    for (const QString &node : nodes.split(' ', Qt::SkipEmptyParts)) {
        Labels all{{nameLabel, witness},
                   {witness == "DCGM"             ? "Hostname"
                    : witness == "kube_node_info" ? "node"
                                                  : "instance",
                    node}};
        if (witness == "DCGM")
            all.insert("UUID", QString::number(++machines));
        for (const QString &label : labels.split(' ', Qt::SkipEmptyParts))
            all.insert(label.section('=', 0, 0), label.section('=', 1));
        answer.push_back({all, 1});
    }
    return answer;
}

Answer gpus(const QString &nodes, const QString &labels = {})
{
    return seen("DCGM", nodes, labels);
}
Answer kube(const QString &nodes, const QString &labels = {})
{
    return seen("kube_node_info", nodes, labels);
}
Answer hosts(const QString &nodes, const QString &labels = {})
{
    return seen("node_uname_info", nodes, labels);
}

/// The matchers, or else the verdict.
QString verdictOn(const QList<Answer> &parts, const QString &ourNodes = "a b c", bool isComplete = true)
{
    NodeNames names{.isComplete = isComplete};
    for (const QString &node : ourNodes.split(' '))
        names.byAlias.insert(node, node);
    names.count = names.byAlias.size();
    Answer all;
    for (const Answer &part : parts)
        all.insert(all.end(), part.begin(), part.end());
    const StoreScope scope = scopeOf(all, names);
    return scope.verdict == StoreScope::Verdict::Found     ? scope.matchers
           : scope.verdict == StoreScope::Verdict::Several ? "several"
                                                           : "foreign";
}

} // namespace

class TestStoreScope : public QObject
{
    Q_OBJECT

private slots:
    void aStoreOfOneClusterIsUsedWhole()
    {
        QCOMPARE(verdictOn({}), "");
        QCOMPARE(verdictOn({kube("a b c"), gpus("a"), hosts("a:9100 b:9100")}), "");
        QCOMPARE(verdictOn({kube("a b c removed")}), "");
        QCOMPARE(verdictOn({kube("a b c"), hosts("v w x y z", "job=databases")}), "");
        QCOMPARE(verdictOn({hosts("a b c", "role=k8s"), hosts("v w x y z")}), "");
        QCOMPARE(verdictOn({kube("a b c"), gpus("a", "job=dcgm"), gpus("w", "job=workstation")}), "");
        QCOMPARE(
            verdictOn({kube("a b c", "tier=metrics"), hosts("a b c", "tier=metrics"), gpus("a"), hosts("v")}),
            "");
        QCOMPARE(verdictOn({kube("a", "job=state"), gpus("unknown-pod other-pod", "job=dcgm")}, "a"), "");
        QCOMPARE(
            verdictOn({kube("a", "exported_node=a system_uuid=1"), kube("a", "exported_node=b system_uuid=2"),
                       kube("a", "exported_node=gone system_uuid=3")}),
            "");
        QCOMPARE(verdictOn({gpus("a", "UUID=1 job=x team=red"), gpus("a", "UUID=1 job=y team=blue")}), "");
    }

    void oursIsFoundByItsNodes()
    {
        QCOMPARE(verdictOn({gpus("a b", "cluster=prod"), gpus("x y", "cluster=lab")}), "cluster=\"prod\"");
        QCOMPARE(verdictOn({kube("a b c", "cluster=prod"), kube("a y z", "cluster=lab")}),
                 "cluster=\"prod\"");
        QCOMPARE(verdictOn({kube("a b c"), kube("x y", "cluster=lab")}), "cluster=\"\"");
        QCOMPARE(verdictOn({kube("a b c", "cluster=prod"), kube("x y")}), "cluster=\"prod\"");
        QCOMPARE(verdictOn({hosts("a:9100", "__tenant_id__=ml"), hosts("x:9100", "__tenant_id__=web")}),
                 "__tenant_id__=\"ml\"");
        QCOMPARE(verdictOn({gpus("a", "site=paris"), gpus("x", "site=oslo")}), "site=~\"paris|\"");
        QCOMPARE(verdictOn({gpus("a", "cluster=gke location=eu"), gpus("x", "cluster=gke location=us")}),
                 "cluster=~\"gke|\",location=~\"eu|\"");
    }

    void aPlaceIsAlwaysNamedAndMayTakeTwoLabels()
    {
        QCOMPARE(verdictOn({kube("a b c", "env=prod")}), "env=~\"prod|\"");
        QCOMPARE(verdictOn({kube("a b", "env=prod region=eu zone=1"), kube("c", "env=prod region=eu zone=2"),
                            kube("x", "env=lab region=eu zone=1"), kube("y", "env=prod region=us zone=2")}),
                 "env=~\"prod|\",region=~\"eu|\"");
    }

    void theOperatorsExternalLabelTellsClustersApartToo()
    {
        QCOMPARE(
            verdictOn({kube("a b c", "prometheus=prod prometheus_replica=0"),
                       kube("a b c", "prometheus=prod prometheus_replica=1"), kube("x y", "prometheus=lab")}),
            "prometheus=~\"prod|\"");
    }

    void seriesThatLackTheLabelStayOursUnlessAnotherClusterIsThere()
    {
        QCOMPARE(verdictOn({kube("a b c", "cluster=prod")}), "cluster=~\"prod|\"");
        QCOMPARE(verdictOn({kube("a b c"), gpus("a", "cluster=prod")}), "cluster=~\"prod|\"");
    }

    void twinsAreNeverGuessedAt()
    {
        QCOMPARE(verdictOn({gpus("a b c", "cluster=prod"), gpus("a b c", "cluster=lab")}), "several");
        QCOMPARE(verdictOn({gpus("a", "cluster=prod"), gpus("a b c", "cluster=lab")}), "several");
        QCOMPARE(verdictOn({kube("a b c removed", "cluster=prod"), kube("a b c", "cluster=lab")}), "several");
        QCOMPARE(verdictOn({gpus("a", "site=paris"), gpus("a", "site=oslo")}), "several");
        QCOMPARE(verdictOn({hosts("a b", "site=paris"), hosts("a b", "site=oslo")}), "several");
        QCOMPARE(verdictOn({gpus("a"), gpus("a")}), "several");
        QCOMPARE(verdictOn({gpus("a b", "job=prod"), gpus("x", "job=lab")}), "several");
    }

    void anotherClustersStoreIsNotUsed()
    {
        QCOMPARE(verdictOn({kube("x y")}), "foreign");
        QCOMPARE(verdictOn({hosts("x y")}), "foreign");
        QCOMPARE(verdictOn({kube("a x y")}), "foreign");
        QCOMPARE(verdictOn({kube("a", "cluster=lab")}), "foreign");
        QCOMPARE(verdictOn({hosts("x", "cluster=lab")}), "foreign");
        QCOMPARE(verdictOn({gpus("x", "cluster=lab"), gpus("y", "cluster=test")}), "foreign");
    }

    void aNarrowRoleKnowsOnlySomeNodes()
    {
        QCOMPARE(verdictOn({kube("a x y")}, "a", false), "");
        QCOMPARE(verdictOn({kube("x y", "cluster=lab")}, "a", false), "foreign");
        QCOMPARE(verdictOn({kube("a x y", "cluster=prod"), kube("z", "cluster=lab")}, "a", false),
                 "cluster=\"prod\"");
        QCOMPARE(verdictOn({kube("x", "cluster=prod"), kube("z", "cluster=lab")}, "a", false), "several");
        QCOMPARE(verdictOn({kube("a x y", "site=paris"), kube("z", "site=oslo")}, "a", false),
                 "site=~\"paris|\"");
    }

    void anotherClusterIsNeverChosenWhileOursIsThere()
    {
        QRandomGenerator random(19);
        const auto someOf = [&random](const QString &all) {
            QStringList nodes = all.split(' ');
            const QString kept = nodes[random.bounded(int(nodes.size()))];
            nodes.removeIf([&](const QString &node) { return node != kept && random.bounded(2) == 0; });
            return nodes.join(' ');
        };
        int found = 0;
        for (int round = 0; round < 500; ++round) {
            const QString pool = "a b c d e f g h";
            const QString ours = someOf(pool);
            const QString label = round % 2 == 0 ? "cluster" : "site";
            const QString verdict =
                verdictOn({gpus(someOf(ours), label + "=ours"), gpus(someOf(pool), label + "=one"),
                           gpus(someOf("u v w"), label + "=two")},
                          ours);
            QVERIFY2(verdict == "several" || verdict.contains("ours"),
                     qPrintable(QString::number(round) + ' ' + verdict));
            found += verdict == "several" ? 0 : 1;
        }
        QVERIFY(found > 25);
    }
};

BATCHSCOPE_TEST_MAIN(TestStoreScope)
#include "tst_storescope.moc"
