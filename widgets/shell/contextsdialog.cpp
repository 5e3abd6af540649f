#include "widgets/shell/contextsdialog.h"

#include "models/analysis/contextlabel.h"
#include "widgets/kit/controls.h"

#include <QCheckBox>
#include <QComboBox>
#include <QGridLayout>
#include <QLineEdit>
#include <QVBoxLayout>

#include <algorithm>

namespace batchscope {

namespace {

QComboBox *makeColourBox(const QString &chosen)
{
    QComboBox *box = makeComboBox(u"contextColour"_s, tr("Colour"));
    box->setMinimumContentsLength(7);
    box->addItem(tr("None"));
    for (const auto &[name, value] : {std::pair(tr("Red"), u"#d1452b"_s),
                                      {tr("Amber"), u"#e08a00"_s},
                                      {tr("Green"), u"#0b8a68"_s},
                                      {tr("Teal"), u"#35b0c7"_s},
                                      {tr("Blue"), u"#3f8ceb"_s},
                                      {tr("Violet"), u"#8a6fd6"_s},
                                      {tr("Pink"), u"#c76aa8"_s}})
        box->addItem(dotIcon(QColor(value)), name, value);
    if (!chosen.isEmpty() && box->findData(chosen) < 0)
        box->addItem(dotIcon(QColor(chosen)), plainLine(chosen, 20), chosen);
    box->setCurrentIndex(chosen.isEmpty() ? 0 : box->findData(chosen));
    return box;
}

} // namespace

ContextsDialog::ContextsDialog(const std::vector<Entry> &entries, QWidget *parent)
    : QDialog(parent), m_problem(makeParagraph("problem"))
{
    setWindowTitle(tr("Contexts"));
    setAttribute(Qt::WA_DeleteOnClose);
    resize(960, std::min(190 + 42 * int(entries.size()), 560));
    m_problem->setObjectName(u"problem"_s);

    auto *grid = new QGridLayout;
    grid->setSpacing(8);
    for (int column = 0; const QString &title : {tr("Context"), tr("Alias"), tr("Colour"),
                                                 tr("Groups, with commas between"), tr("History")})
        grid->addWidget(makeLabel(title, "muted"), 0, column++);
    for (const auto &[context, alias, colour, groups, keepsRecording] : entries) {
        const Fields &fields = m_fields.emplace_back(
            Fields{context, new QLineEdit(alias), makeColourBox(colour), new QLineEdit(groups.join(u", ")),
                   new QCheckBox(tr("Keep recording"))});
        fields.keepsRecording->setChecked(keepsRecording);
        auto *name = new ElidedLabel;
        name->setText(plainLine(context));
        name->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
        fields.alias->setPlaceholderText(ContextLabel{context}.shortName());
        fields.alias->setAccessibleName(tr("Alias of %1").arg(name->text()));
        fields.keepsRecording->setAccessibleName(tr("Keep recording %1").arg(name->text()));
        fields.groups->setAccessibleName(tr("Groups of %1").arg(name->text()));
        for (int column = 0; QWidget * cell : std::initializer_list<QWidget *>{
                                 name, fields.alias, fields.colour, fields.groups, fields.keepsRecording})
            grid->addWidget(cell, int(m_fields.size()), column++);
    }
    grid->setColumnStretch(0, 3);
    grid->setColumnStretch(1, 2);
    grid->setColumnStretch(3, 2);
    grid->setRowStretch(grid->rowCount(), 1);

    auto *layout = new QVBoxLayout(this);
    layout->setContentsMargins(18, 16, 18, 16);
    layout->addWidget(makeScrolling(grid), 1);
    QLabel *hint = makeParagraph("muted");
    hint->setText(tr("The open context is always recorded. With \"Keep recording\", a context is also "
                     "recorded while another one is open."));
    layout->addWidget(hint);
    layout->addLayout(makeSaveRow(*this, m_problem));
}

std::vector<ContextsDialog::Entry> ContextsDialog::entries() const
{
    std::vector<Entry> all;
    for (const auto &[context, alias, colour, groups, keepsRecording] : m_fields) {
        Entry &entry =
            all.emplace_back(Entry{context, alias->text().simplified(), colour->currentData().toString()});
        for (const QString &group : groups->text().split(u','))
            entry.groups.append(group.simplified());
        entry.groups.removeAll(QString());
        entry.groups.removeDuplicates();
        entry.keepsRecording = keepsRecording->isChecked();
    }
    return all;
}

void ContextsDialog::accept()
{
    const std::vector<Entry> all = entries();
    for (const Entry &entry : all) {
        const auto clashes = [&](const Entry &other) {
            return &other != &entry && (other.alias == entry.alias || other.context == entry.alias);
        };
        if (!entry.alias.isEmpty() && std::ranges::any_of(all, clashes)) {
            m_problem->setText(tr("\"%1\" already names another context.").arg(plainLine(entry.alias, 60)));
            return;
        }
    }
    QDialog::accept();
}

} // namespace batchscope
