#include "models/support/platform/freedesktop.h"

#include <QString>

#include <algorithm>
#include <array>

namespace batchscope {

bool hasDisplay()
{
    return std::ranges::any_of(std::array{"DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"},
                               [](const char *name) { return !qEnvironmentVariableIsEmpty(name); });
}

void silenceRuntimeFolderWarning()
{
    static const QtMessageHandler print =
        qInstallMessageHandler([](QtMsgType type, const QMessageLogContext &context, const QString &message) {
            if (!message.contains(u"XDG_RUNTIME_DIR"))
                print(type, context, message);
        });
}

} // namespace batchscope
