#include "widgets/shell/digestdialog.h"

#include "models/support/text.h"
#include "widgets/kit/controls.h"
#include "widgets/kit/periodpicker.h"

#include <QFormLayout>
#include <QListWidget>

namespace batchscope {

DigestDialog::DigestDialog(const std::vector<ContextLabel> &contexts, const QString &open, const Clock &clock,
                           QWidget *parent)
    : QDialog(parent),
      m_period(new PeriodPicker(u"digest"_s, PeriodPicker::usagePresets(), 1, clock)),
      m_contexts(new QListWidget),
      m_problem(makeParagraph("problem"))
{
    setWindowTitle(tr("Save a digest"));
    setAttribute(Qt::WA_DeleteOnClose);
    setMinimumWidth(fontMetrics().averageCharWidth() * 88);
    m_problem->setObjectName(u"problem"_s);
    m_contexts->setAccessibleName(tr("Clusters"));
    for (const ContextLabel &context : contexts) {
        auto *item = new QListWidgetItem(plainLine(context.shortName(), 80), m_contexts);
        item->setData(Qt::UserRole, context.name);
        item->setCheckState(context.name == open ? Qt::Checked : Qt::Unchecked);
    }
    m_contexts->setFixedHeight(m_contexts->sizeHintForRow(0) * std::clamp(m_contexts->count(), 2, 8) + 8);

    QLabel *about = makeParagraph("muted");
    about->setText(tr("One file for people who do not have Batchscope. It tells from history who used the "
                      "clusters, at what cost, and what failed."));
    auto *form = new QFormLayout(this);
    form->setContentsMargins(16, 14, 16, 14);
    form->setSpacing(10);
    form->addRow(about);
    form->addRow(tr("Period"), makeRow({m_period, nullptr}));
    form->addRow(tr("Clusters"), m_contexts);
    form->addRow(tr("Format"), makeRow({new Segments(tr("Format"), {tr("Web page"), tr("PDF")}, 0,
                                                     [this](int index) { m_format = DigestFormat(index); }),
                                        nullptr}));
    form->addRow(makeSaveRow(*this, m_problem, tr("Save…")));
}

void DigestDialog::accept()
{
    QStringList contexts;
    for (int row = 0; row < m_contexts->count(); ++row) {
        if (m_contexts->item(row)->checkState() == Qt::Checked)
            contexts.append(m_contexts->item(row)->data(Qt::UserRole).toString());
    }
    const Result<Period> period = m_period->period();
    if (!period || contexts.isEmpty()) {
        m_problem->setText(period ? tr("Tick at least one cluster.") : period.error().message);
        return;
    }
    QDialog::accept();
    emit chosen({*period, contexts, m_format});
}

} // namespace batchscope
