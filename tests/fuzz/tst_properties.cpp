#include "tests/fixtures/objects.h"
#include "tests/fuzz/properties.h"

#include <QRandomGenerator>

#include <cmath>

using namespace batchscope;
using namespace batchscope::test;

namespace {

QByteArray mutated(QByteArray bytes, QRandomGenerator &random)
{
    static const QByteArray telling("{}[]\"'\\,:=#&*!|>-+.eEi019 \t\r\n\0\xff", 31);
    for (int edits = 1 + random.bounded(4); edits > 0 && !bytes.isEmpty(); --edits) {
        const int at = random.bounded(int(bytes.size()));
        if (const int kind = random.bounded(3); kind == 0)
            bytes.remove(at, 1 + random.bounded(5));
        else if (kind == 1)
            bytes.insert(at, telling[random.bounded(int(telling.size()))]);
        else
            bytes.insert(at, bytes.mid(random.bounded(int(bytes.size())), random.bounded(12)));
    }
    return bytes;
}

QString randomText(QRandomGenerator &random)
{
    const QString alphabet = "ab\"\\\n{},=# é日";
    QString text;
    for (int length = random.bounded(8); length > 0; --length)
        text += alphabet[random.bounded(int(alphabet.size()))];
    return text;
}

void checkMutations(const QByteArray &sample, bool (*holds)(const QByteArray &), int rounds)
{
    QRandomGenerator random(1);
    for (int round = 0; round < rounds; ++round) {
        const QByteArray bytes = mutated(sample, random);
        QVERIFY2(holds(bytes), bytes.toPercentEncoding());
    }
}

} // namespace

class TestProperties : public QObject
{
    Q_OBJECT

private slots:
    void damagedPages()
    {
        checkMutations("# TYPE a histogram\na_bucket{le=\"1\",b=\"c\\\"\"} 3 17 # {t=\"x\"} 1\nb -Inf\n",
                       expositionHolds, 50'000);
    }
    void damagedQuantities() { checkMutations("12.5e3", quantityHolds, 50'000); }

    void damagedKubeconfigs()
    {
        checkMutations("x: &a {token: t}\n" +
                           kubeconfig("server: 'https://a.test:1/p'", "<<: *a, as: b, as-groups: [c]"),
                       kubeconfigHolds, 5000);
    }

    void anySampleReadsBack()
    {
        QRandomGenerator random(2);
        for (int round = 0; round < 5000; ++round) {
            Labels labels;
            QStringList written;
            for (int i = random.bounded(4); i > 0; --i) {
                QString value = labels["l" + QString::number(i)] = randomText(random);
                written.append(u"l%1=\"%2\""_s.arg(
                    QString::number(i),
                    value.replace("\\", "\\\\").replace("\"", "\\\"").replace("\n", "\\n")));
            }
            const double value = std::ldexp(random.generateDouble() - 0.5, random.bounded(-60, 60));
            const Exposition page = *Exposition::parse(
                QString("m{" + written.join(',') + "} " + QString::number(value, 'g', 17)).toUtf8());
            QCOMPARE(page.samples().at(0).labels(), labels);
            QVERIFY(page.samples().at(0).value == value);
        }
    }

    void everySpellingOfAQuantityIsEqual()
    {
        QRandomGenerator random(3);
        for (int round = 0; round < 5000; ++round) {
            const qint64 units = random.bounded(qint64(1) << 40);
            const QByteArray digits = QByteArray::number(units);
            for (const QByteArray &text : {digits + "000m", digits + "000000000n", digits + "00e-2",
                                           QByteArray::number(double(units) / 1024, 'f', 10) + "Ki"})
                QVERIFY2(Quantity::parse(viewOf(text)) == Quantity::fromUnits(units), text);
        }
    }
};

BATCHSCOPE_TEST_MAIN(TestProperties)
#include "tst_properties.moc"
