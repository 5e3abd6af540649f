#pragma once

#include "models/kubeconfig/kubeconfig.h"
#include "models/kubeconfig/writer.h"
#include "models/metrics/exposition.h"
#include "models/support/files.h"
#include "models/support/quantity.h"

#include <QTemporaryDir>

/// What must hold for any bytes at all. The seeded tests and the fuzzers both ask these.
namespace batchscope::test {

/// Each line is a sample, a bad line or neither, and cannot change how its neighbours read.
inline bool expositionHolds(const QByteArray &bytes)
{
    const Result<Exposition> page = Exposition::parse("first 1\n" + bytes + "\nlast{a=\"b\"} 2");
    if (!page || page->samples().front().name != "first" ||
        page->samples().back().labels().value(u"a"_s) != u"b")
        return false;
    const auto isNamed = [](const Sample &sample) {
        return !sample.name.empty() && !sample.labels().contains(QString());
    };
    return std::ssize(page->samples()) + page->badLines() <= bytes.count('\n') + 3 &&
           std::ranges::all_of(page->samples(), isNamed);
}

/// A quantity negates with its sign, and its two roundings agree.
inline bool quantityHolds(const QByteArray &bytes)
{
    const std::optional<Quantity> value = Quantity::parse(viewOf(bytes));
    if (!value || bytes.front() < '.' || bytes.size() > 200)
        return true;
    const std::optional<Quantity> negated = Quantity::parse(viewOf('-' + bytes));
    const bool saturated = value->millis() > std::numeric_limits<qint64>::max() - 1000;
    return negated && *negated + *value == Quantity() &&
           (saturated || value->units() == (value->millis() + 999) / 1000);
}

/// A file is refused with a reason, or each of its usable contexts can be written out and read back.
inline bool kubeconfigHolds(const QByteArray &bytes)
{
    static const QTemporaryDir folder;
    const auto load = [path = folder.filePath(u"config"_s)](const QByteArray &content) {
        QFile file(path);
        if (!file.open(QIODevice::WriteOnly) || file.write(content) != content.size() || !file.flush())
            qFatal("Cannot write a scratch file.");
        return loadKubeconfig({{path}});
    };
    const Kubeconfig config = load(bytes);
    if (!config.problems.empty())
        return config.contexts.empty() && !config.problems.front().message.isEmpty();
    return std::ranges::all_of(config.contexts, [&](const Context &context) {
        if (context.problem())
            return true;
        const Kubeconfig again = load(toKubeconfig({context}, context.name));
        return again.contexts.size() == 1 && again.contexts.front().cluster.server == context.cluster.server;
    });
}

} // namespace batchscope::test
