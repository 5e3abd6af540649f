#pragma once

#include "models/cluster/objectname.h"
#include "models/support/result.h"

#include <QDialog>
#include <QFutureWatcher>

class QPushButton;

namespace batchscope {

class TextSearch;
class TextView;

/// One object's YAML, to read, search and copy. It deletes itself when it is closed.
class ManifestDialog : public QDialog
{
    Q_OBJECT

public:
    ManifestDialog(const ObjectName &object, const QFuture<Result<QString>> &manifest, QWidget *parent);

private:
    void showManifest();

    TextView *m_text;
    TextSearch *m_search;
    QPushButton *m_copy;
    QFutureWatcher<Result<QString>> m_manifest;
};

} // namespace batchscope
