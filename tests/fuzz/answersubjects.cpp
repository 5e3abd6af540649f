#include "models/api/protobufcodec.h"
#include "models/cluster/logpatterns.h"
#include "models/metrics/exposition.h"
#include "models/metrics/gpusamples.h"
#include "models/metrics/storeaddress.h"
#include "models/metrics/storeanswers.h"
#include "models/support/gzip.h"
#include "models/support/logtext.h"
#include "models/support/pageserver.h"
#include "tests/fixtures/objects.h"
#include "tests/fuzz/subjects.h"

#include <QBuffer>
#include <QTcpSocket>

#include <protozero/pbf_writer.hpp>

namespace batchscope::test {

namespace {

QByteArrayList expositionSamples()
{
    return {"# TYPE a histogram\na_bucket{le=\"1\",b=\"c\\\"\"} 3 17 # {t=\"x\"} 1\nb -Inf\n"};
}

/// Each line is a sample, a bad line or neither, and cannot change how its neighbours read.
bool expositionHolds(const QByteArray &bytes)
{
    const Result<Exposition> page = Exposition::parse("first 1\n" + bytes + "\nlast{a=\"b\"} 2");
    if (!page || page->samples().front().name != "first" ||
        page->samples().back().labels().value(u"a"_s) != u"b")
        return false;
    const auto isNamed = [](const Sample &sample) {
        return !sample.name.empty() && !sample.labels().contains(QString());
    };
    return std::ssize(page->samples()) + page->badLines() <= bytes.count('\n') + 3 &&
           std::ranges::all_of(page->samples(), isNamed);
}

QByteArrayList readingSamples()
{
    return {
        R"(DCGM_FI_DEV_GPU_UTIL{gpu="0",UUID="GPU-1",modelName="H100",namespace="a",pod="b"} 93
DCGM_FI_PROF_GR_ENGINE_ACTIVE{gpu="1",UUID="GPU-2",GPU_I_ID="7",GPU_I_PROFILE="3g.40gb"} 0.5
DCGM_FI_DEV_FB_USED{gpu="0",UUID="GPU-1"} 1024
DCGM_FI_DEV_FB_FREE{gpu="0",UUID="GPU-1"} 4096
DCGM_FI_DEV_XID_ERRORS{gpu="0",UUID="GPU-1"} 79
)",
        R"(gpu_gfx_activity{gpu_id="1",gpu_partition_id="1",serial_number="s",card_model="MI300X"} 12
gpu_used_vram{gpu_id="0",gpu_partition_id="0",serial_number="s"} 512
xpum_engine_ratio{pci_bdf="0000:4d:00.0",sub_dev="1",dev_name="Max 1550"} 0.25
)",
        R"({"resultType":"matrix","result":[{"metric":{"node":"a"},"values":[[1800000060,"1.5"],[1800000120,"NaN"]]}]})",
        R"({"resultType":"vector","result":[{"metric":{"__name__":"a","b":"c"},"value":[1800000000.5,"2"]}]})",
        R"({"metadata":{"name":"prometheus-k8s","namespace":"monitoring"},"spec":{"ports":[{"port":9090}]}})"};
}

/// A GPU exporter's page gives possible percentages, and a metrics store's answer fills its grid.
bool readingsHold(const QByteArray &bytes)
{
    const Timestamp start(1'800'000'000s);
    GpuSamples samples;
    if (const Result<Exposition> page = Exposition::parse(bytes))
        samples.addPage("node", *page, start);
    if (const double percent = samples.take().value("node").utilization().value_or(0);
        std::isnan(percent) || percent < 0 || percent > 100.001)
        return false;

    JsonParser parser;
    const Result<JsonValue> data = parser.parse(viewOf(bytes));
    if (!data)
        return true;
    storeAddressOf(*data);
    readInstantAnswer(*data);
    const TimeGrid grid = TimeGrid::covering({start, start + 1h}, 1min);
    return std::ranges::all_of(
        std::array{SeriesQuery::Mode::Value, SeriesQuery::Mode::Increase}, [&](auto mode) {
            const Result<SeriesSet> set = readRangeAnswer(
                *data, {.metric = "a", .mode = mode, .groupBy = {"node"}}, grid, {}, {"cluster"});
            return !set || std::ranges::all_of(set->series, [&](const Series &series) {
                return series.values.size() == grid.count;
            });
        });
}

std::string protobufOf(quint32 number, const std::string &bytes)
{
    std::string message;
    protozero::pbf_writer(message).add_string(number, bytes);
    return message;
}

QByteArrayList wireSamples()
{
    const auto body = [](const std::string &message) {
        return std::string(ProtobufReader::magic) + protobufOf(1, protobufOf(2, "Pod")) +
               protobufOf(2, message);
    };
    const std::string labels = protobufOf(11, protobufOf(1, "team") + protobufOf(2, "vision"));
    const std::string limits = protobufOf(1, protobufOf(1, "cpu") + protobufOf(2, protobufOf(1, "2")));
    const std::string pod =
        protobufOf(1, protobufOf(1, "a") + labels) + protobufOf(2, protobufOf(2, protobufOf(8, limits)));
    const std::string event = protobufOf(1, "ADDED") + protobufOf(2, protobufOf(1, body(pod)));
    return {QByteArray::fromStdString(body(protobufOf(1, protobufOf(2, "42")) + protobufOf(2, pod))),
            QByteArray::fromStdString(std::string{0, 0, 0, char(event.size())} + event),
            // This is "aaaaaaaaaaaaaaaaaaaa" as gzip.
            QByteArray::fromHex("1f8b08000000000000034b4cc40400ce8b6f2614000000"),
            "GET /metrics?a=b HTTP/1.1\r\nHost: here\r\n"};
}

/// The names of the objects that the bytes hold as a list, and then as a watch.
QStringList namesOnWire(const QByteArray &bytes, const ProtobufSchema &schema, qsizetype chunk)
{
    QStringList listed;
    QStringList watched;
    ProtobufListDecoder list(schema,
                             [&](const JsonValue &item) { listed += item["metadata"]["name"].string(); });
    ProtobufWatchDecoder watch(
        schema, [&](EventType, const JsonValue &item) { watched += item["metadata"]["name"].string(); });
    const auto feedAll = [&](auto &decoder) {
        for (qsizetype at = 0; at < bytes.size(); at += chunk) {
            if (!decoder.feed(viewOf(bytes).substr(size_t(at), size_t(chunk))))
                return false;
        }
        return true;
    };
    feedAll(watch);
    return feedAll(list) && list.finish() ? listed + watched : watched;
}

bool isAnsweredByPageServer(const QByteArray &request)
{
    static auto *server = new PageServer({"/metrics", "text/plain", [] { return QByteArray("up 1\n"); }});
    static const QUrl url = *server->listen({});
    QTcpSocket socket;
    socket.connectToHost(url.host(), quint16(url.port()));
    socket.write(request + "\r\n\r\n");
    while (socket.state() != QAbstractSocket::UnconnectedState)
        QCoreApplication::processEvents(QEventLoop::WaitForMoreEvents);
    QCoreApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete);
    return socket.readAll().startsWith("HTTP/1.1 ");
}

/// Protobuf reads alike however it is cut, gzip keeps to its limit, and every HTTP request gets an answer.
bool wireHolds(const QByteArray &bytes)
{
    static const ProtobufSchemas schemas = protobufSchemas({});
    constexpr qsizetype limit = 4096;
    // Each request takes a port, of which there are too few for every input.
    const bool mayBeRequest = bytes.contains("HTTP/") && bytes.size() < 1024;
    return gunzip(bytes, limit).value_or(QByteArray()).size() <= limit &&
           (!mayBeRequest || isAnsweredByPageServer(bytes)) &&
           std::ranges::all_of(schemas, [&](const auto &named) {
               return namesOnWire(bytes, named.second, 7) == namesOnWire(bytes, named.second, bytes.size());
           });
}

QByteArrayList logSamples()
{
    return {
        "\x1b[31mepoch 1\x1b[0m\r 50%\r100%\n\x1b]0;title\x07torch.OutOfMemoryError: CUDA out of memory.\n",
        "NCCL WARN Watchdog caught collective operation timeout\r\n\xe6\x97\xa5\n\nNo space left on device"};
}

/// A container's output becomes text that cannot steer a terminal, and its end fits the room that it is
/// given.
bool logHolds(const QByteArray &bytes)
{
    const QString log = plainLog(bytes);
    const auto steers = [](QChar letter) {
        return letter.category() == QChar::Other_Control && letter != u'\n' && letter != u'\t';
    };
    const std::optional<LogClue> clue = LogPatterns::builtIn().find(log);
    return std::ranges::none_of(log, steers) && endOfLog(log, 40).toUtf8().size() <= 40 &&
           lastLinesOf(log, 3).size() <= 3 && (!clue || !clue->line.isEmpty());
}

} // namespace

std::vector<FuzzSubject> subjectsOfAnswers()
{
    return {{"exposition", expositionSamples, expositionHolds, 50'000},
            {"readings", readingSamples, readingsHold, 10'000},
            {"wire", wireSamples, wireHolds, 3000},
            {"logs", logSamples, logHolds, 10'000}};
}

} // namespace batchscope::test
