#pragma once

#include "models/kubeconfig/context.h"
#include "models/support/settings.h"

#include <QDialog>
#include <QWidget>
class QCheckBox;
class QComboBox;
class QFormLayout;
class QLabel;
class QLineEdit;
class QPlainTextEdit;
class QSpinBox;
class QStackedWidget;

namespace batchscope {

/// Edits the settings for every context, and those of the open one.
class PreferencesDialog : public QDialog
{
    Q_OBJECT

public:
    enum class Section { General, Context, Metrics };
    using Check = std::function<Result<void>(const ContextSettings &)>;

    struct Values {
        Preferences preferences;
        HistoryLimits history;
        QString context; ///< Empty while none is open.
        ContextSettings settings;
    };

    /// It stays open, with the reason, while `check` refuses what was entered.
    PreferencesDialog(const Values &values, Section first, Check check, QWidget *parent);

    // These put in the entered values, and leave the other fields.
    void applyTo(Preferences &preferences) const;
    void applyTo(ContextSettings &settings) const;
    HistoryLimits historyLimits() const;
    /// Empty unless a new one was typed.
    QString prometheusToken() const;

    void accept() override;

signals:
    void namesWanted();

private:
    void addGeneral(QFormLayout &form, const Values &values);
    void addContext(QFormLayout &form, const ContextSettings &settings);
    void addMetrics(QFormLayout &form, const ContextSettings &settings);

    ContextSettings m_before;
    Check m_check;
    QLabel *m_problem;

    QComboBox *m_theme = nullptr;
    QCheckBox *m_notifyFindings = nullptr;
    QCheckBox *m_notifyFailures = nullptr;
    QLineEdit *m_teamLabel = nullptr;
    QSpinBox *m_days = nullptr;
    QSpinBox *m_mebibytes = nullptr;

    QLineEdit *m_namespaces = nullptr;
    QSpinBox *m_hot = nullptr;
    QSpinBox *m_cold = nullptr;
    QSpinBox *m_idle = nullptr;
    QSpinBox *m_idleMinutes = nullptr;
    QCheckBox *m_offersImport = nullptr;

    QCheckBox *m_scraping = nullptr;
    QPlainTextEdit *m_targets = nullptr;
    QLineEdit *m_serviceAccount = nullptr;
    QLineEdit *m_address = nullptr;
    QLineEdit *m_token = nullptr;
    QLineEdit *m_tokenCommand = nullptr;
    QLineEdit *m_context = nullptr;
};

} // namespace batchscope
