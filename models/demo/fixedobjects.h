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
    /// Publishes again the objects that grow stale: the samples of nodes, and what an autoscaler last said.
    void renew(ObjectApi &api, Timestamp now) const;
    /// The page of one of the file's GPU exporters, by the path of a request. Empty for any other path.
    std::optional<QByteArray> answer(const std::string &path) const;

private:
    QByteArray m_text;
    YamlNode::Pointer m_document;
    Timestamp m_start;
};

} // namespace batchscope::demo
