#include "models/items/columnfit.h"
#include "models/metrics/exposition.h"
#include "models/support/quantity.h"
#include "models/support/shortnames.h"
#include "models/support/yamlwriter.h"
#include "tests/fixtures/objects.h"
#include "tests/fuzz/subjects.h"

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
        if (const int kind = random.bounded(4); kind == 0)
            bytes.remove(at, 1 + random.bounded(5));
        else if (kind == 1)
            bytes = withEdgeNumber(bytes, random);
        else if (kind == 2)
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

} // namespace

class TestProperties : public QObject
{
    Q_OBJECT

private slots:
    void damagedInput_data()
    {
        QTest::addColumn<int>("index");
        for (int index = 0; const FuzzSubject &subject : allFuzzSubjects())
            QTest::newRow(subject.name.constData()) << index++;
    }

    void damagedInput()
    {
        QFETCH(int, index);
        const FuzzSubject subject = allFuzzSubjects().at(size_t(index));
        const QByteArrayList samples = subject.samples();
        for (const QByteArray &sample : samples)
            QVERIFY2(!subject.accepts || subject.accepts(sample), sample);
        QRandomGenerator random(1);
        for (int round = 0; round < subject.roundsInTest; ++round) {
            const QByteArray &sample = samples.at(round % samples.size());
            const QByteArray bytes = round < samples.size() ? sample : mutated(sample, random);
            QVERIFY2(subject.holds(bytes), bytes.toPercentEncoding());
        }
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

    void anyTextReadsBackFromYaml()
    {
        const QStringList pieces{"true", "no", "null", "~",  "007", "1e3",  "0x1F", ": ",
                                 " #",   "- ", "\n",   "\t", " ",   "'",    "\"",   "\\",
                                 "*a",   "&",  "|",    "{",  "é",   "\x1b", "word"};
        QRandomGenerator random(5);
        const auto anyText = [&] {
            QString text;
            for (int count = random.bounded(4); count > 0; --count)
                text += pieces.at(random.bounded(pieces.size()));
            return text;
        };
        for (int round = 0; round < 3000; ++round) {
            const QJsonObject object{
                {anyText(), anyText()},
                {"list", QJsonArray{anyText(), QJsonObject(), true, round, QJsonObject{{"in", anyText()}}}}};
            QCOMPARE(toBytes(yaml(toYaml(object))), toBytes(object));
        }
    }

    void columnsFitWheneverTheyCan()
    {
        QRandomGenerator random(6);
        for (int round = 0; round < 5000; ++round) {
            std::vector<ColumnWish> wishes;
            int needed = 0;
            for (int i = random.bounded(1, 12); i > 0; --i) {
                const int least = random.bounded(20, 120);
                wishes.push_back(
                    {least + random.bounded(400), least, i > 1 && random.bounded(3) == 0, i == 1});
                needed += wishes.back().isOptional ? 0 : least;
            }
            const int room = random.bounded(2000);
            const std::vector<int> widths = fitColumns(wishes, room);
            QVERIFY(std::reduce(widths.begin(), widths.end()) <= std::max(room, needed));
            for (size_t i = 0; const ColumnWish &wish : wishes) {
                const int width = widths.at(i++);
                QVERIFY((width == 0 && wish.isOptional) || (width >= wish.least && width <= wish.wanted));
            }
        }
    }

    void namesThatDifferInOneWordStayApartWhenTheyAreCut()
    {
        QRandomGenerator random(8);
        for (int round = 0; round < 2000; ++round) {
            const QString start = QString("europe-west4-").repeated(random.bounded(4));
            const QString end = QString("-production").repeated(random.bounded(4));
            QStringList names;
            for (int i = 0; i < 12; ++i)
                names.append(start + QString::number(100 + 7 * i) + end);
            const int width = random.bounded(8, 50);
            QSet<QString> cut;
            for (const QString &name : std::as_const(names)) {
                cut.insert(cutTo(name, width, names));
                QVERIFY(cutTo(name, width, names).size() <= width);
            }
            QVERIFY2(cut.size() == names.size(), qPrintable(cut.values().join(' ')));
        }
    }
};

BATCHSCOPE_TEST_MAIN(TestProperties)
#include "tst_properties.moc"
