#pragma once

#include "models/support/settings.h"

#include <QDialog>

class QCheckBox;
class QLabel;
class QLineEdit;
class QPlainTextEdit;
class QSpinBox;

namespace batchscope {

/// Edits where a context's metrics come from, and how long history is kept.
class MetricsSettingsDialog : public QDialog
{
    Q_OBJECT

public:
    using Check = std::function<Result<void>(const ContextSettings &)>;

    /// It stays open, with the reason, while `check` refuses what was entered.
    MetricsSettingsDialog(const ContextSettings &settings, HistoryLimits limits, Check check,
                          QWidget *parent);

    /// Puts the entered values into `settings`, and leaves its other fields.
    void applyTo(ContextSettings &settings) const;
    HistoryLimits historyLimits() const;
    /// Empty unless a new one was typed.
    QString prometheusToken() const;

    void accept() override;

private:
    PrometheusSettings m_before;
    Check m_check;
    QCheckBox *m_scraping;
    QPlainTextEdit *m_targets;
    QLineEdit *m_serviceAccount;
    QLineEdit *m_address;
    QLineEdit *m_token;
    QLineEdit *m_tokenCommand;
    QLineEdit *m_context;
    QSpinBox *m_days;
    QSpinBox *m_mebibytes;
    QSpinBox *m_hot;
    QSpinBox *m_cold;
    QSpinBox *m_idle;
    QSpinBox *m_idleMinutes;
    QLabel *m_problem;
};

} // namespace batchscope
