#include "widgets/shell/pindialog.h"

#include "models/metrics/metricnature.h"
#include "widgets/charts/chart.h"
#include "widgets/charts/figures/timecharts.h"
#include "widgets/kit/controls.h"

#include <QComboBox>
#include <QFormLayout>
#include <QLineEdit>

namespace batchscope {

PinDialog::PinDialog(const Pin &pin, const QStringList &boards, const QString &board, QWidget *parent)
    : QDialog(parent),
      m_pin(pin),
      m_title(new QLineEdit(pin.title, this)),
      m_expression(new QLineEdit(pin.query.expression, this)),
      m_unit(makeComboBox(u"pinUnit"_s, tr("Unit"))),
      m_board(makeComboBox(u"pinBoard"_s, tr("Board"))),
      m_problem(makeParagraph("problem"))
{
    setWindowTitle(tr("Pin to a board"));
    setAttribute(Qt::WA_DeleteOnClose);
    setMinimumWidth(fontMetrics().averageCharWidth() * 76);
    m_problem->setObjectName(u"problem"_s);
    m_title->setObjectName(u"pinTitle"_s);
    m_title->setPlaceholderText(chartOfPin({pin.chart, pin.query}).title);

    for (QComboBox *box : {m_unit, m_board}) {
        box->setEditable(true);
        box->setInsertPolicy(QComboBox::NoInsert);
        box->setCompleter(nullptr);
    }
    m_unit->addItems(scaledUnits());
    m_unit->setCurrentText(pin.unit);
    const QString usual = usualUnitOf(pin.query);
    m_unit->lineEdit()->setPlaceholderText(
        usual.isEmpty() ? tr("None. Choose one, or type any, such as tokens/s") : usual);
    m_board->addItems(boards);
    m_board->setCurrentText(board);
    m_board->lineEdit()->setPlaceholderText(tr("Choose one, or name a new one"));

    auto *form = new QFormLayout(this);
    form->setContentsMargins(18, 16, 18, 16);
    form->setSpacing(9);
    form->addRow(tr("Title"), m_title);
    form->addRow(tr("Query"), m_expression);
    form->addRow(tr("Unit"), m_unit);
    form->addRow(tr("Board"), m_board);
    form->addRow(makeSaveRow(*this, m_problem));
    form->setRowVisible(m_expression, !pin.query.expression.isEmpty());
    form->setRowVisible(m_unit, pin.chart.isEmpty());
}

Pin PinDialog::pin() const
{
    Pin edited = m_pin;
    edited.title = m_title->text().simplified();
    edited.unit = m_unit->currentText().simplified();
    edited.query.expression = m_expression->text().trimmed();
    return edited;
}

QString PinDialog::board() const
{
    return m_board->findText(m_board->currentText()) >= 0 ? m_board->currentText()
                                                          : m_board->currentText().simplified();
}

void PinDialog::accept()
{
    if (board().isEmpty())
        m_problem->setText(tr("Give the board a name."));
    else if (!m_pin.query.expression.isEmpty() && pin().query.expression.isEmpty())
        m_problem->setText(tr("The query is empty."));
    else
        QDialog::accept();
}

} // namespace batchscope
