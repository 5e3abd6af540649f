#include "models/api/protobufcodec.h"
#include "models/api/protobufreader.h"
#include "tests/fixtures/objects.h"
#include "tests/fixtures/testing.h"

#include <QRandomGenerator>

#include <protozero/pbf_writer.hpp>

using namespace batchscope;
using namespace batchscope::test;

namespace {

std::string field(quint32 number, const std::string &bytes)
{
    std::string message;
    protozero::pbf_writer(message).add_string(number, bytes);
    return message;
}

std::string named(const std::string &name)
{
    return field(1, field(1, name));
}

std::string body(const std::string &message)
{
    return std::string(ProtobufReader::magic) + field(1, field(2, "Kind")) + field(2, message) + field(3, "");
}

std::string frame(const std::string &type, const std::string &message)
{
    const std::string event = field(1, type) + field(2, field(1, body(message)));
    return std::string{0, 0, char(event.size() >> 8), char(event.size())} + event;
}

const ProtobufSchema &podSchema()
{
    static const ProtobufSchemas schemas = protobufSchemas({});
    return *protobufSchemaOf(podsResource(), schemas);
}

/// The items' names and the list's version, or the error.
QString decodeList(const std::string &bytes, size_t chunk)
{
    QStringList names;
    ProtobufListDecoder decoder(podSchema(), [&](const JsonValue &item) {
        names.append(item.exists() ? item["metadata"]["name"].string() : "damaged");
    });
    for (size_t at = 0; at < bytes.size(); at += chunk) {
        if (const Result<void> fed = decoder.feed(std::string_view(bytes).substr(at, chunk)); !fed)
            return fed.error().message;
    }
    const Result<ListMetadata> list = decoder.finish();
    return list ? names.join(' ') + " at " + list->resourceVersion : list.error().message;
}

} // namespace

class TestProtobufWire : public QObject
{
    Q_OBJECT

    const std::string m_list =
        body(field(1, field(2, "42")) + field(2, named("a")) + field(2, named(std::string(200, 'b'))) +
             field(2, "\x0a\x7f") + field(2, named("q\"\xff")));

private slots:
    void aListReadsAlikeHoweverItIsCut()
    {
        for (size_t chunk = 1; chunk <= m_list.size(); ++chunk)
            QCOMPARE(decodeList(m_list, chunk), "a " + QString(200, 'b') + " damaged q\"\uFFFD at 42");
    }

    void aListThatEndsEarlyIsNoList()
    {
        for (size_t size = 0; size < m_list.size() - 2; ++size)
            VERIFY_CONTAINS(decodeList(m_list.substr(0, size), 7), "not a whole list");
    }

    void damageNeverCrashes()
    {
        QRandomGenerator random(8);
        int refused = 0;
        for (int round = 0; round < 20'000; ++round) {
            std::string bytes = m_list;
            for (int i = 0; i < 3; ++i)
                bytes[random.bounded(quint32(bytes.size()))] = char(random.generate());
            refused += decodeList(bytes, 64).startsWith("The server") ? 1 : 0;
        }
        QVERIFY(refused > 0 && refused < 20'000);
    }

    void anOversizedObjectIsRefusedAtItsHeader()
    {
        VERIFY_CONTAINS(
            decodeList(std::string(ProtobufReader::magic) + "\x12\xff\xff\xff\x7f\x12\xff\xff\xff\x3f", 100),
            "limit of 16 MiB");
    }

    void aWatchPassesEventsUntilAnError()
    {
        std::string status = field(3, "too old");
        protozero::pbf_writer(status).add_int32(6, 410);
        QStringList seen;
        ProtobufWatchDecoder decoder(podSchema(), [&](EventType type, const JsonValue &object) {
            seen.append((type == EventType::Deleted ? "-" : "+") + object["metadata"]["name"].string());
        });
        for (const char byte : frame("ADDED", named("a")) + frame("DELETED", named("a")))
            QVERIFY(decoder.feed({&byte, 1}));
        QCOMPARE(seen, (QStringList{"+a", "-a"}));
        QCOMPARE(decoder.feed(frame("ERROR", status)).error().kind, ErrorKind::Expired);
    }
};

BATCHSCOPE_TEST_MAIN(TestProtobufWire)
#include "tst_protobufwire.moc"
