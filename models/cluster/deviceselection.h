#pragma once

#include "models/support/text.h"

#include <QMap>
#include <QStringList>

namespace batchscope {

/// What the CEL selectors of a DeviceClass or a request demand of a device, as far as that can be read
/// without running CEL.
struct DeviceSelection {
    QString driver; ///< Empty if no term names one.
    /// The required value of each attribute, by the attribute's name with its domain, as in
    /// "gpu.nvidia.com/type". Text values are in the form of `literalOf`.
    QMap<QString, QString> attributes;
    bool hasUnreadTerms = false; ///< Some terms were not understood. They can only narrow the choice further.
    bool isContradictory = false;

    /// A device must satisfy every selector, so each one narrows the choice.
    void narrowBy(const QString &expression);
    void narrowBy(const DeviceSelection &other);
    /// The text that an attribute in the driver's own domain must have. Empty if no term names the attribute.
    QString textOf(QLatin1StringView attribute) const;
    /// Equal selections have equal keys.
    QString key() const;
};

/// Encodes a text as an attribute's value. A leading quote marks it as text, since CEL tells the text "1"
/// from the number 1.
inline QString literalOf(const QString &text)
{
    return u'"' + text;
}

} // namespace batchscope
