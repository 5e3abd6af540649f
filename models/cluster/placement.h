#pragma once

#include "models/support/json.h"

#include <QMap>

namespace batchscope {

struct Taint {
    QString key;
    QString value;
    QString effect;

    /// The others come and go with the node's condition, and say nothing of what it is for.
    bool isLasting() const { return !key.startsWith(u"node.kubernetes.io/"); }
};

/// Which nodes a pod accepts: its selector, required node affinity and tolerations.
struct Placement {
    struct Requirement {
        QString key;
        QString operation;
        QStringList values;

        static Requirement read(const JsonValue &expression);
        bool holdsFor(const QMap<QString, QString> &labels) const;
    };
    struct Toleration {
        Taint taint; ///< An empty key or effect matches any.
        bool anyValue = false;
    };

    QMap<QString, QString> selector;
    std::vector<std::vector<Requirement>> terms; ///< Any one must hold, whole.
    std::vector<Toleration> tolerations;
    /// Equal for equal placements, so that work on one serves for all.
    QString key;

    static Placement read(const JsonValue &podSpec);

    bool selects(const QMap<QString, QString> &nodeLabels) const;
    bool tolerates(const QList<Taint> &taints) const;
};

QMap<QString, QString> readLabels(const JsonValue &map);

} // namespace batchscope
