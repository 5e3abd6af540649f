#include "widgets/kit/saving.h"

#include "models/support/background.h"
#include "models/support/files.h"
#include "widgets/kit/controls.h"

#include <QFileDialog>
#include <QToolButton>

namespace batchscope {

void saveInBackground(QObject *owner, const QString &path, const Encode &encode, const OnSaved &onSaved)
{
    const auto save = [path, encode] {
        return replaceFile(path, encode()).map([&] { return tr("Saved %1.").arg(path); });
    };
    runInBackground(waitingPool(), owner, save, onSaved);
}

void offerToSave(QWidget *parent, const QString &fileName, const Encode &encode, const OnSaved &onSaved)
{
    const QString suffix = fileName.section(u'.', -1);
    auto *dialog = new QFileDialog(parent, tr("Save as %1").arg(suffix.toUpper()), {},
                                   u"%1 (*.%2)"_s.arg(suffix.toUpper(), suffix));
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setAcceptMode(QFileDialog::AcceptSave);
    dialog->setDefaultSuffix(suffix);
    dialog->selectFile(fileName);
    QObject::connect(
        dialog, &QFileDialog::fileSelected, parent,
        [parent, encode, onSaved](const QString &path) { saveInBackground(parent, path, encode, onSaved); });
    dialog->open();
}

QAbstractButton *makeCsvButton(const QString &name, const std::function<DeferredSheet()> &takeRows,
                               const OnSaved &onSaved)
{
    QToolButton *button = makeToolButton(tr("Export CSV"));
    button->setAccessibleName(tr("Export %1.csv").arg(name));
    QObject::connect(button, &QToolButton::clicked, button, [=] {
        offerToSave(
            button->parentWidget(), name + u".csv"_s, [sheet = takeRows()] { return sheet().toCsv(); },
            onSaved);
    });
    return button;
}

} // namespace batchscope
