#pragma once

#include <QJsonObject>

#include <vector>

namespace batchscope {

/// Something in settings.json that cannot be meant as it is written.
struct SettingsMistake {
    QString place; ///< The keys that lead to it, as in "history.days".
    QString cause; ///< What is wrong, worded to follow `place` in a sentence.
    /// The operator may have meant to keep more history, so no history may be deleted while this mistake
    /// remains.
    bool mayConcernHistory = false;
    bool isRepeat = false; ///< A key is given twice. Saving the file would drop the first value.
};

/// Checks the settings for mistakes. `text` is the JSON that `content` was parsed from, which is needed to
/// find repeated keys.
std::vector<SettingsMistake> findSettingsMistakes(const QJsonObject &content, const QByteArray &text);

} // namespace batchscope
