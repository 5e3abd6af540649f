#pragma once

#include <QJsonObject>

#include <vector>

namespace batchscope {

/// Something in settings.json that cannot be meant as it is written.
struct SettingsMistake {
    QString place; ///< The keys that lead to it, as in "history.days".
    QString cause; ///< It continues a sentence that begins with the place.
    /// It may stand for a wish to keep more history, so that none may be deleted.
    bool mayConcernHistory = false;
    bool isRepeat = false; ///< Saving the file would drop the first of the two values.
};

/// `text` is what `content` was parsed from. Only there can a repeated key be seen.
std::vector<SettingsMistake> findSettingsMistakes(const QJsonObject &content, const QByteArray &text);

} // namespace batchscope
