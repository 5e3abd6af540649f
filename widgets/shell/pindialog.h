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
    /// `board` is offered first, whether or not it is among `boards`.
    PinDialog(const Pin &pin, const QStringList &boards, const QString &board, QWidget *parent);

    Pin pin() const;
    /// It may be a new one.
    QString board() const;
    /// It stays open, with the reason, while the board has no name or the query is empty.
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
