#pragma once

#include "models/support/text.h"

namespace batchscope {

/// A kind of object, at the version that we read it in.
struct Resource {
    QString group;
    QString plural;
    QString version;
    bool namespaced = true;
    QString kind; ///< Where discovery has told it.

    /// As kubectl names it: "nodes", "jobs.batch".
    QString name() const { return group.isEmpty() ? plural : plural + u'.' + group; }
    /// The collection, in one namespace or in all.
    QString path(const QString &inNamespace = {}) const;

    bool operator==(const Resource &) const = default;
};

} // namespace batchscope
