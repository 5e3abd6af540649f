#pragma once

#include "models/demo/objectapi.h"
#include "models/support/clock.h"
#include "models/support/yaml.h"

namespace batchscope::demo {

/// The objects of one of the demo's files in resources/, which stay as they are while the simulation runs.
class FixedObjects
{
public:
    FixedObjects(const QString &file, Timestamp now);

    void publish(ObjectApi &api) const;
    /// Renews what grows old: the samples of its nodes, and what an autoscaler last said.
    void renew(ObjectApi &api, Timestamp now) const;
    /// The page of one of its GPU exporters, by the path of a request.
    std::optional<QByteArray> answer(const std::string &path) const;

private:
    QByteArray m_text;
    YamlNode::Pointer m_document;
    Timestamp m_start;
};

} // namespace batchscope::demo
