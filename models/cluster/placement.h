#pragma once

#include "models/support/json.h"

#include <QMap>

namespace batchscope {

struct Taint {
    QString key;
    QString value;
    QString effect;

    static Taint read(const JsonValue &taint);
    /// Whether the taint says what the node is for. Other taints come and go with the node's condition or
    /// age.
    bool isLasting() const;
    /// Whether the taint keeps pods off. A PreferNoSchedule taint only lowers a node's score.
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
        /// `value` is the value of the label `key`, and is empty if there is no such label.
        bool holdsFor(const std::optional<QString> &value) const;
        bool holdsFor(const QMap<QString, QString> &labels) const;
        bool operator==(const Requirement &) const = default;
    };
    /// A term holds if all of its requirements do. A term without requirements matches no node.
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
    std::vector<Term> terms; ///< If there are any terms, at least one must hold.
    std::vector<Toleration> tolerations;
    // These two mean that the pod's choice of nodes is narrower, in ways that are not modelled.
    bool dependsOnOtherPods = false; ///< Through pod affinity, topology spread or a host port.
    bool dependsOnVolumes = false;

    /// Reads a pod's spec, or anything else that has the fields `nodeSelector`, `affinity` or `tolerations`.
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
