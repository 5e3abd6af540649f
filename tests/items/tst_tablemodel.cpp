#include "models/items/tablemodel.h"
#include "models/items/tables.h"
#include "tests/fixtures/builtcluster.h"
#include "widgets/kit/rowsview.h"

#include <QAbstractItemModelTester>
#include <QRandomGenerator>
#include <QScrollBar>
#include <QSignalSpy>

using namespace batchscope;
using namespace batchscope::test;

namespace {

QStringList firstColumn(const TableModel &model)
{
    QStringList cells;
    for (int row = 0; row < model.rowCount(); ++row)
        cells.append(model.index(row, 0).data().toString());
    return cells;
}

Table jobsIn(const BuiltCluster &cluster)
{
    const AnalysisPtr analysis = cluster.analyse();
    return jobsTable(*analysis, analysis->jobs.rows);
}

bool show(TableModel &model, const Table &table)
{
    QSignalSpy refreshed(&model, &TableModel::refreshed);
    model.setTable(table);
    return refreshed.wait(patienceMs);
}

JobTable &jobsOf(BuiltCluster &cluster)
{
    return cluster.snapshot().jobs[frameworkNamed("Job").index];
}

} // namespace

class TestTableModel : public QObject
{
    Q_OBJECT

private slots:
    void aSearchOfManyRowsFindsEachMatchOnceAndInOrder()
    {
        const Table table{
            .rowCount = 20'001,
            .key = [](size_t row) { return QByteArray::number(row); },
            .matches = [](size_t row,
                          const RowFilter &filter) { return row % filter.words.first().toULong() == 0; }};
        const ArrangedRows found = arrangeRows(table, {{"5000"}}, {});
        QCOMPARE(found.rows, (std::vector<size_t>{0, 5000, 10'000, 15'000, 20'000}));
        QCOMPARE(found.keys.back(), "20000");
        QCOMPARE(arrangeRows(table, {{"1"}}, {}).rows.size(), table.rowCount);
    }

    void rowsArriveChangeAndLeaveWithoutAReset()
    {
        TableModel model(jobsTable({}, {}));
        const QAbstractItemModelTester tester(&model);
        const QSignalSpy resets(&model, &QAbstractItemModel::modelReset);
        const int stateColumn = 3;
        model.sort(stateColumn, Qt::AscendingOrder);

        QRandomGenerator random(1);
        BuiltCluster cluster;
        QMap<QString, bool> running;
        for (int round = 0; round < 60; ++round) {
            QMap<QString, QPersistentModelIndex> tracked;
            for (int row = 0; row < model.rowCount(); ++row)
                tracked.insert(model.index(row, 0).data().toString(), model.index(row, 0));
            for (int change = random.bounded(8); change > 0; --change) {
                const QString name = "job-" + QString::number(10 + random.bounded(25));
                if (random.bounded(3) == 0) {
                    running.remove(name);
                    jobsOf(cluster).remove("a/" + name.toUtf8());
                } else {
                    running[name] = random.bounded(2) == 0;
                    cluster.add("Job", object("a/" + name, running[name] ? "status: {ready: 1}" : ""));
                }
            }
            QVERIFY(show(model, jobsIn(cluster)));

            QCOMPARE(firstColumn(model), running.keys(false) + running.keys(true));
            for (const auto &[name, index] : tracked.asKeyValueRange())
                QCOMPARE(index.data().toString(), running.contains(name) ? name : QString());
        }
        QCOMPARE(resets.size(), 0);
    }

    void textsSortInFull()
    {
        QStringList names{"b",
                          "a",
                          "ab",
                          "sixteen-letters-b",
                          "sixteen-letters-a",
                          "sixteen-letters-",
                          "zéb",
                          "zéa",
                          "zÿb",
                          "z中a",
                          "z丁b",
                          "zĀc"};
        BuiltCluster cluster;
        for (const QString &name : std::as_const(names))
            cluster.add("Job", object("a/" + name));
        TableModel model(jobsTable({}, {}));
        model.sort(0, Qt::AscendingOrder);
        QVERIFY(show(model, jobsIn(cluster)));
        names.sort();
        QCOMPARE(firstColumn(model), names);
    }

    void everyTableIsASoundModel()
    {
        BuiltCluster cluster;
        cluster.add("Job", object("a/job"));
        cluster.add("Node", object("n1"));
        const AnalysisPtr analysis = cluster.analyse();
        for (const Table &table :
             {jobsIn(cluster), nodesTable(*analysis, analysis->nodes.rows), sourcesTable(*analysis),
              frameworksTable(*analysis, analysis->frameworks.rows),
              integrationsPageTable(*analysis, analysis->integrations.rows, nullptr)}) {
            TableModel model(table);
            const QAbstractItemModelTester tester(&model);
            for (int column = 0; column < model.columnCount(); ++column) {
                model.sort(column, Qt::DescendingOrder);
                QVERIFY(show(model, table));
                QVERIFY(model.rowCount() > 0);
            }
            model.clear();
            QCOMPARE(model.rowCount(), 0);
        }
    }

    void numbersSortAsNumbersWithUnknownLast()
    {
        BuiltCluster cluster;
        for (const char *name : {"nine", "ten", "unknown"})
            cluster.add("Node", object(name, "status: {allocatable: {cpu: 10, memory: 1Gi}}"));
        cluster.addSample("nine", "9", "0");
        cluster.addSample("ten", "10", "0");
        TableModel model(nodesTable({}, {}));
        const int cpuUsed = 4;
        model.sort(cpuUsed, Qt::AscendingOrder);
        QVERIFY(show(model, nodesTable({}, cluster.analyse()->nodes.rows)));
        QCOMPARE(firstColumn(model), (QStringList{"nine", "ten", "unknown"}));
        model.sort(cpuUsed, Qt::DescendingOrder);
        EVENTUALLY(firstColumn(model) == (QStringList{"ten", "nine", "unknown"}));
        model.setFilter({{"is:hot", "NI"}});
        EVENTUALLY(firstColumn(model) == QStringList{"nine"});
    }

    void queuesOfOneNameStayApart()
    {
        BuiltCluster cluster;
        for (const char *kind : {"ClusterQueue", "Queue"})
            cluster.add(kind, object("default"));
        for (const char *name : {"a/managed", "a/gang"})
            cluster.add("Job", object(name));
        cluster.add("Workload", object("a/workload",
                                       "status: {admission: {clusterQueue: default}, "
                                       "conditions: [{type: QuotaReserved, status: 'True'}]}",
                                       ownedBy("batch/v1", "Job", "a/managed")));
        cluster.add("PodGroup", object("a/group", "spec: {queue: default}, status: {phase: Pending}",
                                       ownedBy("batch/v1", "Job", "a/gang")));
        TableModel model(queueMembersTable({}, {}));
        QVERIFY(show(model, queueMembersTable({}, cluster.analyse()->queueMembers.list())));
        QCOMPARE(firstColumn(model), (QStringList{"default (Kueue)", "default (Volcano)"}));
        model.setFilter({.queues = QSet{QueueId{volcano::info.id, "default"}.key()}});
        EVENTUALLY(firstColumn(model) == QStringList{"default (Volcano)"});
    }

    void rowsOfAClosedContextNeverArrive()
    {
        BuiltCluster old;
        old.add("Job", object("a/old"));
        BuiltCluster next;
        next.add("Job", object("a/next"));
        TableModel model(jobsTable({}, {}));
        QStringList everShown;
        connect(&model, &TableModel::refreshed, [&] { everShown += firstColumn(model); });
        model.setTable(jobsIn(old));
        model.clear();
        QVERIFY(show(model, jobsIn(next)));
        QCOMPARE(everShown, QStringList{"next"});
    }

    void selectionAndScrollStayWithTheirRows()
    {
        BuiltCluster cluster;
        for (int i = 200; i < 300; ++i)
            cluster.add("Job", object("a/job-" + QString::number(i)));
        RowsView view("jobs", jobsTable({}, {}), 0);
        view.sortByColumn(0, Qt::AscendingOrder);
        view.show();
        QVERIFY(show(view.rows(), jobsIn(cluster)));
        EVENTUALLY(view.verticalScrollBar()->maximum() > 50);
        view.selectRow(52);
        view.verticalScrollBar()->setValue(50);

        for (int i = 100; i < 160; ++i)
            cluster.add("Job", object("a/job-" + QString::number(i)));
        QVERIFY(show(view.rows(), jobsIn(cluster)));
        QCoreApplication::processEvents();
        QCOMPARE(view.indexAt({5, 5}).data(), "job-250");
        QCOMPARE(view.selectionModel()->selectedRows().value(0).data(), "job-252");

        jobsOf(cluster).remove("a/job-252");
        jobsOf(cluster).remove("a/job-250");
        QVERIFY(show(view.rows(), jobsIn(cluster)));
        QCoreApplication::processEvents();
        QCOMPARE(view.indexAt({5, 5}).data(), "job-251");
        QVERIFY(!view.selectionModel()->hasSelection());
    }

    void columnsKeepTheKeysThatFilesAndStoredWindowsKnow()
    {
        const std::vector<std::pair<Table, QString>> released{
            {jobsTable({}, {}), "Name|Namespace|Framework|State|Waits at|Queue|Kueue|GPUs asked|GPUs "
                                "held|Created|Reason|Admitting queue|Cause|Cards held|Likely start"},
            {nodesPageTable({}, {}),
             "Name|Pool|Status|Load|CPU used (cores)|CPU %|CPU requested %|Memory used "
             "(bytes)|Memory %|Memory requested %|GPUs held|GPU %|Metric|Closed by|Health|Cards held"},
            {sourcesTable({}), "Source|State|Age|Gives|Detail"},
            {integrationsPageTable({}, {}, nullptr),
             "Integration|Enabled|Installed|Managed|Unmanaged|Bypassing|Created in range|Training "
             "Operator|Managed in range|Unmanaged in range"},
            {queueMembersTable({}, {}), "Queue|Job|Standing|Position|GPUs|Since"},
            {flavorsTable({}), "GPU flavor|Quota|Quota held|Held by jobs that cannot be "
                               "placed|Physical|Free|Largest pod that could start"},
            {fleetTable({}),
             "Cluster|Kueue|Running|Queued|Pending|Failed|Free GPUs|Findings|Jobs per framework|Note"},
            {fleetJobsTable({}), "Name|Namespace|Cluster|Framework|State|GPUs asked"},
            {usageTable({}),
             "Group|Jobs run|Jobs run, change %|Failed|GPU-hours|GPU-hours, change %|Idle "
             "hours|% of quota|p50 wait (seconds)|p95 wait (seconds)|Recorded %|Idle read %"}};
        for (const auto &[table, expected] : released) {
            QStringList keys;
            for (const Column &column : table.columns)
                keys.append(column.key);
            // New columns go at the end.
            QCOMPARE(keys.mid(0, expected.count('|') + 1).join('|'), expected);
        }

        Table renamed = sourcesTable({});
        renamed.columns.front().title = "A clearer title";
        QVERIFY(Sheet::of(renamed).toCsv().startsWith("Source,State,"));
    }

    void aSheetHasNoFloatingPointNoise()
    {
        const Sheet sheet{{{134'783.999'999'999'97, 0.1 + 0.2, 1'125'899'906'842'625.0}}};
        QCOMPARE(sheet.toCsv(), "134784,0.3,1125899906842625\r\n");
    }
};

BATCHSCOPE_TEST_MAIN(TestTableModel)
#include "tst_tablemodel.moc"
