#include "widgets/kit/changedialogs.h"

#include "models/admission/amounts.h"
#include "models/admission/quotawording.h"
#include "models/support/limits.h"
#include "widgets/kit/controls.h"
#include "widgets/kit/links.h"

#include <QComboBox>
#include <QDialog>
#include <QFormLayout>
#include <QLineEdit>
#include <QSpinBox>

namespace batchscope {

namespace {

class ChangeDialog : public QDialog
{
public:
    using Read = std::function<Result<WhatIfChange>()>;

    ChangeDialog(QWidget *from, const QString &title, const QString &question);

    QFormLayout &form() const { return *m_form; }
    void ask(Read read);
    void accept() override;

private:
    QFormLayout *m_form = new QFormLayout;
    QLabel *m_problem = makeParagraph("problem");
    Read m_read;
};

ChangeDialog::ChangeDialog(QWidget *from, const QString &title, const QString &question) : QDialog(from)
{
    setObjectName(u"changeDialog"_s);
    setWindowTitle(title);
    setAttribute(Qt::WA_DeleteOnClose);
    setMinimumWidth(fontMetrics().averageCharWidth() * 70);
    m_problem->setObjectName(u"problem"_s);
    QLabel *heading = makeParagraph("heading");
    heading->setText(plainLine(question));
    QLabel *note = makeParagraph("muted");
    note->setText(batchscope::tr("This is only simulated. Nothing in the cluster changes."));

    auto *layout = new QVBoxLayout(this);
    layout->setSpacing(10);
    layout->addWidget(heading);
    layout->addWidget(note);
    layout->addLayout(m_form);
    layout->addLayout(makeSaveRow(*this, m_problem, batchscope::tr("Simulate")));
}

void ChangeDialog::ask(Read read)
{
    m_read = std::move(read);
    open();
    m_form->itemAt(m_form->rowCount() - 1, QFormLayout::FieldRole)->widget()->setFocus();
}

void ChangeDialog::accept()
{
    const Result<WhatIfChange> change = m_read();
    if (!change) {
        m_problem->setText(change.error().message);
        return;
    }
    QDialog::accept();
    openWhatIf(parentWidget(), {*change});
}

QSpinBox *addNumber(QFormLayout &form, const QString &label, int least, int most, int value)
{
    auto *box = new QSpinBox;
    box->setObjectName(u"amount"_s);
    box->setRange(least, most);
    box->setValue(value);
    box->selectAll();
    form.addRow(label, box);
    return box;
}

} // namespace

void askForQuota(QWidget *from, const QueueRow &queue)
{
    auto *dialog =
        new ChangeDialog(from, tr("Change quota"), tr("What if %1 had another quota?").arg(queue.id.name));
    std::vector<QueueQuota> quotas = queue.quotas;
    std::ranges::stable_partition(quotas, &QueueQuota::countsGpus);
    QComboBox *which = makeComboBox(u"quota"_s, tr("Quota"));
    dialog->form().addRow(tr("Quota"), which);
    QLineEdit *amount =
        addField(dialog->form(), tr("Nominal quota"), u"amount"_s, {}, tr("Such as 16 or 512Gi"));
    QObject::connect(which, &QComboBox::currentIndexChanged, amount, [amount, quotas](int index) {
        const Quota &quota = quotas.at(size_t(index));
        amount->setText(quota.nominal ? asManifestQuantity(ResourceName(quota.resource), *quota.nominal)
                                      : QString());
        amount->selectAll();
    });
    for (const QueueQuota &quota : quotas)
        which->addItem(plainLine(tr("%1: %2").arg(labelOf(quota), describeUse(quota))));
    dialog->ask([which, amount, quotas, name = QString::fromUtf8(queue.id.key())] {
        const Quota &quota = quotas.at(size_t(which->currentIndex()));
        return SetQuota::readAmount(amount->text().trimmed()).map([&](Quantity nominal) {
            return WhatIfChange(SetQuota{name, quota.flavor, quota.resource, nominal});
        });
    });
}

void askForPriority(QWidget *from, const NamedJob &job)
{
    auto *dialog = new ChangeDialog(from, tr("Change priority"),
                                    tr("What if %1 had another priority?").arg(job.qualifiedName()));
    using Range = std::numeric_limits<int>;
    const QSpinBox *priority = addNumber(dialog->form(), tr("Priority"), Range::min(), Range::max(), 1000);
    dialog->ask([priority, job] { return WhatIfChange(SetPriority{job, priority->value()}); });
}

void askForNodes(QWidget *from, const QString &likeNode)
{
    auto *dialog =
        new ChangeDialog(from, tr("Add nodes"), tr("What if there were more nodes like %1?").arg(likeNode));
    const QSpinBox *count = addNumber(dialog->form(), tr("New nodes"), 1, int(limits::addedNodes), 1);
    dialog->ask([count, likeNode] { return WhatIfChange(AddNodes{count->value(), likeNode}); });
}

} // namespace batchscope
