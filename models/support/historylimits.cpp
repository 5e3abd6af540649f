#include "models/support/historylimits.h"

#include "models/support/storedfile.h"

#include <QStandardPaths>

namespace batchscope {

namespace {

/// The file that remembers the last history limits. It lies beside the history, so it is still there when the
/// settings are moved away or not mounted.
StoredFile lastLimitsFile()
{
    return {QStandardPaths::writableLocation(QStandardPaths::GenericDataLocation) +
                u"/batchscope/limits.json"_s,
            1};
}

/// The limits to use where the settings give none: those last seen, and at least the defaults. So a limit
/// falls only if the settings give a lower number, and not if they go missing.
HistoryLimits lastHistoryLimits()
{
    const Result<QJsonObject> last = lastLimitsFile().read();
    if (!last)
        return mostHistory;
    const HistoryLimits usual;
    return {
        std::clamp(std::chrono::days(last->value(u"days").toInt()), usual.retention, mostHistory.retention),
        std::clamp(last->value(u"mebibytes").toInteger(), usual.mebibytes, mostHistory.mebibytes)};
}

} // namespace

void rememberHistoryLimits(const HistoryLimits &limits)
{
    const HistoryLimits usual;
    const HistoryLimits toKeep{std::max(limits.retention, usual.retention),
                               std::max(limits.mebibytes, usual.mebibytes)};
    if (toKeep == lastHistoryLimits())
        return;
    // A failure is ignored: if this folder cannot be written, no history in it can be deleted either.
    (void)lastLimitsFile().change([&](QJsonObject &last) {
        last.insert(u"days", int(toKeep.retention.count()));
        last.insert(u"mebibytes", toKeep.mebibytes);
    });
}

HistoryLimits readHistoryLimits(const QJsonValue &history)
{
    const auto limit = [&](QStringView key, qint64 usual, qint64 most) {
        const bool isLeftOut = history.isUndefined() || (history.isObject() && history[key].isUndefined());
        const qint64 value = isLeftOut ? usual : history[key].toInteger();
        return value >= 1 ? std::min(value, most) : most;
    };
    const HistoryLimits usual = lastHistoryLimits();
    return {std::chrono::days(limit(u"days", usual.retention.count(), mostHistory.retention.count())),
            limit(u"mebibytes", usual.mebibytes, mostHistory.mebibytes)};
}

} // namespace batchscope
