#include "widgets/shell/manifestdialog.h"

#include "widgets/kit/controls.h"
#include "widgets/kit/textsearch.h"
#include "widgets/kit/textview.h"

#include <QApplication>
#include <QBoxLayout>
#include <QClipboard>
#include <QLineEdit>
#include <QPushButton>

namespace batchscope {

ManifestDialog::ManifestDialog(const ObjectName &object, const QFuture<Result<QString>> &manifest,
                               QWidget *parent)
    : QDialog(parent),
      m_text(new TextView(u"manifest"_s, tr("YAML"))),
      m_search(new TextSearch(*m_text, this)),
      m_copy(new QPushButton(tr("Copy all")))
{
    setWindowTitle(tr("YAML of %1").arg(plainLine(object.name)));
    setAttribute(Qt::WA_DeleteOnClose);
    resize(QSize(fontMetrics().averageCharWidth() * 130, parent->height()).boundedTo(parent->size() * 0.9));
    QLabel *heading = makeParagraph("heading");
    heading->setText(plainLine(tr("%1 · %2").arg(
        object.namespaceName.isEmpty() ? object.name : object.namespaceName + u'/' + object.name,
        object.resource)));
    m_text->setPlaceholderText(tr("Loading…"));

    auto *close = new QPushButton(tr("Close"));
    for (QPushButton *button : {m_copy, close})
        button->setAutoDefault(false);
    m_copy->setEnabled(false);
    connect(close, &QPushButton::clicked, this, &QDialog::reject);
    connect(m_copy, &QPushButton::clicked, this, [this] {
        QApplication::clipboard()->setText(m_manifest.result().value_or(QString()));
        m_search->status()->setText(tr("Copied."));
    });

    auto *bar = new QHBoxLayout;
    bar->addWidget(m_search->field());
    bar->addWidget(m_search->status(), 1);
    bar->addWidget(m_copy);
    bar->addWidget(close);
    auto *layout = new QVBoxLayout(this);
    layout->addWidget(heading);
    layout->addLayout(bar);
    layout->addWidget(m_text, 1);
    connect(&m_manifest, &QFutureWatcherBase::finished, this, &ManifestDialog::showManifest);
    m_manifest.setFuture(manifest);
}

void ManifestDialog::showManifest()
{
    const Result<QString> manifest =
        m_manifest.isCanceled() ? fail(tr("Its context is not open.")) : m_manifest.result();
    m_text->setPlaceholderText(
        manifest ? QString() : tr("It cannot be read. %1").arg(plainLine(manifest.error().message)));
    m_text->setPlainText(manifest.value_or(QString()));
    m_copy->setEnabled(manifest.has_value());
    m_search->search();
}

} // namespace batchscope
