#include "models/api/request.h"

#include <QUrlQuery>

namespace batchscope {

QString encodeSegment(const QString &name)
{
    return QString::fromLatin1(QUrl::toPercentEncoding(name));
}

QList<std::pair<QString, QString>> parametersOf(const QUrl &url)
{
    // QUrlQuery reads a plus sign literally, while Go reads it as a space.
    return QUrlQuery(url.query(QUrl::FullyEncoded).replace(u'+', u"%20"_s)).queryItems(QUrl::FullyDecoded);
}

Result<JsonValue> parseAnswer(JsonParser &parser, const Result<ApiResponse> &response)
{
    return response.and_then([&](const ApiResponse &answer) {
        return parser.parse(viewOf(answer.body)).map_error([](const Error &) {
            return Error{ErrorKind::Unavailable, tr("The server's answer is not JSON.")};
        });
    });
}

} // namespace batchscope
