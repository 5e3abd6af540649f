#include "models/cluster/jobstate.h"

#include "models/support/text.h"

namespace batchscope {
namespace {

constexpr std::array words{QT_TR_NOOP("Queued"),  QT_TR_NOOP("Suspended"),  QT_TR_NOOP("Pending"),
                           QT_TR_NOOP("Running"), QT_TR_NOOP("Restarting"), QT_TR_NOOP("Succeeded"),
                           QT_TR_NOOP("Failed"),  QT_TR_NOOP("Unknown")};
static_assert(words.size() == allJobStates.size());

} // namespace

QString keyOf(JobState state)
{
    static const QStringList keys = [] {
        QStringList all;
        for (const char *word : words)
            all.append(QString::fromLatin1(word).toLower());
        return all;
    }();
    return keys.at(qsizetype(state));
}

std::optional<JobState> jobStateFromKey(const QString &key)
{
    const auto *found =
        std::ranges::find_if(allJobStates, [&](JobState state) { return keyOf(state) == key; });
    return found == allJobStates.end() ? std::nullopt : std::optional(*found);
}

QString labelOf(JobState state)
{
    return tr(words.at(size_t(state)));
}

QString managedLabel(std::optional<bool> managed)
{
    return !managed ? u"unknown"_s : *managed ? u"true"_s : u"false"_s;
}

} // namespace batchscope
