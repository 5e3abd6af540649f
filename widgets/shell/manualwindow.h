#pragma once

#include "models/support/manual.h"

#include <QDialog>

class QListWidget;

namespace batchscope {

class ManualView;

/// The manual in a window of its own, so that a how-to can be followed beside the main window.
class ManualWindow : public QDialog
{
    Q_OBJECT

public:
    /// Brings the manual of that main window to the front at that page, and opens it first if need be.
    static void showPage(const QUrl &page, QWidget *mainWindow);

private:
    explicit ManualWindow(QWidget *parent);

    void listPages(const QString &words);
    void markPage(const QUrl &page);

    QList<ManualPage> m_pages = manualContents();
    QListWidget *m_contents;
    ManualView *m_view;
};

} // namespace batchscope
