#pragma once

#include "models/support/boards.h"

#include <QDialog>

class QComboBox;
class QLabel;
class QLineEdit;
namespace batchscope {

/// Gives a chart its title, its unit and its board. It deletes itself when it is closed.
class PinDialog : public QDialog
{
    Q_OBJECT

public:
    /// `board` is the initial choice of board, whether or not it is among `boards`.
    PinDialog(const Pin &pin, const QStringList &boards, const QString &board, QWidget *parent);

    Pin pin() const;
    /// The name of the chosen board, which may not exist yet.
    QString board() const;
    /// Keeps the dialog open, and shows the reason, if the board has no name or the PromQL query was emptied.
    void accept() override;

private:
    Pin m_pin;
    QLineEdit *m_title;
    QLineEdit *m_expression;
    QComboBox *m_unit;
    QComboBox *m_board;
    QLabel *m_problem;
};

} // namespace batchscope
