#pragma once

#include "models/cluster/objectname.h"
#include "models/support/result.h"

#include <QDialog>
#include <QFutureWatcher>

class QLabel;
class QLineEdit;
class QPlainTextEdit;
class QPushButton;

namespace batchscope {

/// One object's YAML, to read, search and copy. It deletes itself when it is closed.
class ManifestDialog : public QDialog
{
    Q_OBJECT

public:
    ManifestDialog(const ObjectName &object, const QFuture<Result<QString>> &manifest, QWidget *parent);

private:
    void showManifest();
    void markMatches();
    void stepToMatch(qsizetype step);

    QLineEdit *m_search;
    QLabel *m_status;
    QPlainTextEdit *m_text;
    QPushButton *m_copy;
    QList<int> m_matches; ///< Where each starts.
    qsizetype m_match = 0;
    QFutureWatcher<Result<QString>> m_manifest;
};

} // namespace batchscope
