#include "models/support/kubenames.h"

#include "models/support/text.h"

#include <QRegularExpression>

namespace batchscope {

Result<QStringList> parseNamespaces(const QString &text)
{
    static const QRegularExpression separator(uR"([,\s]+)"_s);
    static const QRegularExpression label(uR"(\A[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?\z)"_s);
    QStringList names = text.split(separator, Qt::SkipEmptyParts);
    for (const QString &name : std::as_const(names)) {
        if (!label.match(name).hasMatch()) {
            return fail(
                tr("\"%1\" cannot be a namespace: use at most 63 lower-case letters, digits and hyphens.")
                    .arg(plainLine(name, 80)));
        }
    }
    names.removeDuplicates();
    return names;
}

Result<void> checkLabelKey(const QString &key)
{
    static const QRegularExpression shape(
        uR"(\A([-.a-z0-9]+/)?[A-Za-z0-9]([-_.A-Za-z0-9]*[A-Za-z0-9])?\z)"_s);
    if (key.isEmpty() || shape.match(key).hasMatch())
        return {};
    return fail(tr("\"%1\" cannot be the key of a label. Give the key alone, as in team or example.com/team.")
                    .arg(plainLine(key, 80)));
}

} // namespace batchscope
