#pragma once

/// The environment variables of freedesktop.org's desktops.
namespace batchscope {

/// Whether the environment names a display for a window. Qt aborts without one.
bool hasDisplay();

/// Suppresses Qt's warning that XDG_RUNTIME_DIR is not set. Batchscope does not use that folder, and cron
/// would mail the warning after every run.
void silenceRuntimeFolderWarning();

} // namespace batchscope
