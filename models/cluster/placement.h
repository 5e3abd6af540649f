#pragma once

#include "models/support/json.h"

#include <QMap>

namespace batchscope {

struct Taint {
    QString key;
    QString value;
    QString effect;

    static Taint read(const JsonValue &taint);
    /// The others come and go with the node's condition or age, and say nothing of what it is for.
    bool isLasting() const;
    /// A PreferNoSchedule taint only lowers a node's score.
    bool repels() const { return effect != u"PreferNoSchedule"; }
    bool operator==(const Taint &) const = default;
};

/// Which nodes a pod accepts: its selector, required node affinity and tolerations.
struct Placement {
    struct Requirement {
        QString key;
        QString operation;
        QStringList values;

        static Requirement read(const JsonValue &expression);
        /// `value` is that of the label `key`, or nothing where there is no such label.
        bool holdsFor(const std::optional<QString> &value) const;
        bool holdsFor(const QMap<QString, QString> &labels) const;
        bool operator==(const Requirement &) const = default;
    };
    /// It holds if all of its requirements do. A term with none matches no node.
    struct Term {
        std::vector<Requirement> onLabels;
        std::vector<Requirement> onName;
        bool operator==(const Term &) const = default;
    };
    struct Toleration {
        Taint taint; ///< An empty key or effect matches any.
        bool anyValue = false;
        bool operator==(const Toleration &) const = default;
    };

    QMap<QString, QString> selector;
    std::vector<Term> terms; ///< Any one must hold.
    std::vector<Toleration> tolerations;
    // These two narrow its choice of nodes further, in ways that are not worked out.
    bool dependsOnOtherPods = false; ///< By pod affinity, topology spread or a host port.
    bool dependsOnVolumes = false;

    /// Of a pod's spec, or of anything else that has its `nodeSelector`, `affinity` or `tolerations`.
    static Placement read(const JsonValue &podSpec);

    /// Equal placements have equal keys, and no others do.
    QString key() const;
    bool tolerates(const Taint &taint) const;
    bool operator==(const Placement &) const = default;
};

/// A Kubernetes label selector.
struct LabelSelector {
    std::vector<Placement::Requirement> requirements;

    static LabelSelector read(const JsonValue &selector);
    bool matches(const QMap<QString, QString> &labels) const;
    bool operator==(const LabelSelector &) const = default;
};

QMap<QString, QString> readLabels(const JsonValue &map);

} // namespace batchscope
