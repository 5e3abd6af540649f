#pragma once

#include "models/support/text.h"

namespace batchscope {

/// A kind of object, at the version that we read it in.
struct Resource {
    QString group;
    QString plural;
    QString version;
    bool namespaced = true;
    QString kind; ///< Empty unless the resource came from discovery.

    /// As kubectl names it: "nodes", "jobs.batch".
    QString name() const { return group.isEmpty() ? plural : plural + u'.' + group; }
    /// The API path of the collection in that namespace, or across the cluster if `inNamespace` is empty.
    QString path(const QString &inNamespace = {}) const;

    bool operator==(const Resource &) const = default;
};

} // namespace batchscope
