#pragma once

#include <QByteArray>
#include <QJsonValue>

namespace batchscope {

/// YAML that kubectl reads back as this value. Text is quoted wherever it could be taken for anything else.
QByteArray toYaml(const QJsonValue &value);

} // namespace batchscope
