#pragma once

#include "models/items/csv.h"

class QAbstractButton;
class QObject;
class QWidget;

namespace batchscope {

using OnSaved = std::function<void(const Result<QString> &)>;

/// Makes a file's content. The function runs in a thread pool, so it must own all that it reads, and must
/// touch no widget.
using Encode = std::function<QByteArray()>;

/// Encodes and writes the file in a thread pool. Then calls `onSaved` with a message or an error, unless
/// `owner` has been destroyed.
void saveInBackground(QObject *owner, const QString &path, const Encode &encode, const OnSaved &onSaved);

/// Asks where to put a file, suggesting `fileName`, and saves it in the background.
void offerToSave(QWidget *parent, const QString &fileName, const Encode &encode, const OnSaved &onSaved);

/// An "Export CSV" button for a table. `takeRows` is called on the click.
QAbstractButton *makeCsvButton(const QString &name, const std::function<DeferredSheet()> &takeRows,
                               const OnSaved &onSaved);

} // namespace batchscope
