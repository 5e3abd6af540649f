#pragma once

#include "models/items/csv.h"

class QAbstractButton;
class QWidget;

namespace batchscope {

using OnSaved = std::function<void(const Result<QString> &)>;

/// Asks where to put `content`, suggesting `fileName`, and tells how that went.
void offerToSave(QWidget *parent, const QString &fileName, const QByteArray &content, const OnSaved &onSaved);

/// An "Export CSV" button for a table.
QAbstractButton *makeCsvButton(const QString &name, const std::function<Sheet()> &sheet,
                               const OnSaved &onSaved);

} // namespace batchscope
