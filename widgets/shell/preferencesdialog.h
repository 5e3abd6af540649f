#pragma once

#include "models/kubeconfig/context.h"
#include "models/support/settings.h"
#include "widgets/shell/storeform.h"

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
    enum class Section { General, Context, Scraping, Prometheus };
    using Check = std::function<Result<void>(const ContextSettings &)>;

    /// The dialog stays open, and shows the reason, if `check` refuses what was entered. `context` is the
    /// open context's title, and is empty if no context is open.
    PreferencesDialog(const SettingsValues &values, const QString &context, Section first, Check check,
                      const StoreForm::Help &storeHelp, QWidget *parent);

    /// Returns the values that the dialog was given, with the operator's edits.
    SettingsValues edited() const;
    /// The token that the operator typed. Empty if none was typed, even if the keychain has a token.
    QString prometheusToken() const;

    void accept() override;

signals:
    void contextsWanted();

private:
    void applyTo(ContextSettings &settings) const;
    void addGeneral(QFormLayout &form, const SettingsValues &values);
    void addContext(QFormLayout &form, const ContextSettings &settings);
    void addScraping(QFormLayout &form, const ContextSettings &settings);

    SettingsValues m_before;
    Check m_check;
    QLabel *m_problem;

    QComboBox *m_theme = nullptr;
    QCheckBox *m_notifyFindings = nullptr;
    QCheckBox *m_notifyFailures = nullptr;
    QLineEdit *m_teamLabel = nullptr;
    QLineEdit *m_ownerKeys = nullptr;
    QLineEdit *m_prices = nullptr;
    QLineEdit *m_currency = nullptr;
    QSpinBox *m_days = nullptr;
    QSpinBox *m_mebibytes = nullptr;

    QLineEdit *m_namespaces = nullptr;
    QSpinBox *m_hot = nullptr;
    QSpinBox *m_cold = nullptr;
    QSpinBox *m_idle = nullptr;
    QSpinBox *m_idleMinutes = nullptr;
    QCheckBox *m_offersImport = nullptr;
    QCheckBox *m_keepsLogTails = nullptr;

    QCheckBox *m_scraping = nullptr;
    QPlainTextEdit *m_targets = nullptr;
    QLineEdit *m_serviceAccount = nullptr;
    StoreForm *m_store = nullptr;
};

} // namespace batchscope
