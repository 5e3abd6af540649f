#pragma once

class QMainWindow;

namespace batchscope {

/// The window's size and place, each table's columns, and the style of pictures, in window.json. A file that
/// cannot be read or written costs only that.

void restoreWindowState(QMainWindow &window);
void saveWindowState(const QMainWindow &window);

} // namespace batchscope
