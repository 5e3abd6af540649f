#pragma once

class QMainWindow;

namespace batchscope {

/// These functions keep the window's size and place, each table's columns, and the style of pictures in
/// window.json. They ignore a failure to read or write the file.

void restoreWindowState(QMainWindow &window);
void saveWindowState(const QMainWindow &window);

} // namespace batchscope
