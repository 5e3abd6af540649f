#include "widgets/kit/saving.h"

#include "models/support/files.h"

#include <QFileDialog>
#include <QToolButton>

namespace batchscope {

void offerToSave(QWidget *parent, const QString &fileName, const QByteArray &content, const OnSaved &onSaved)
{
    const QString suffix = fileName.section(u'.', -1);
    auto *dialog = new QFileDialog(parent, tr("Save as %1").arg(suffix.toUpper()), {},
                                   u"%1 (*.%2)"_s.arg(suffix.toUpper(), suffix));
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setAcceptMode(QFileDialog::AcceptSave);
    dialog->setDefaultSuffix(suffix);
    dialog->selectFile(fileName);
    QObject::connect(dialog, &QFileDialog::fileSelected, parent, [content, onSaved](const QString &path) {
        onSaved(replaceFile(path, content).map([&] { return tr("Saved %1.").arg(path); }));
    });
    dialog->open();
}

QAbstractButton *makeCsvButton(const QString &name, const std::function<Sheet()> &sheet,
                               const OnSaved &onSaved)
{
    auto *button = new QToolButton;
    button->setText(tr("Export CSV"));
    QObject::connect(button, &QToolButton::clicked, button, [=] {
        offerToSave(button->parentWidget(), name + u".csv"_s, sheet().toCsv(), onSaved);
    });
    return button;
}

} // namespace batchscope
