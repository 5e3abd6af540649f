#pragma once

#include "models/support/settings.h"

#include <QFuture>
#include <QFutureWatcher>
#include <QWidget>

class QComboBox;
class QFormLayout;
class QLabel;
class QLineEdit;
class QPlainTextEdit;

namespace batchscope {

/// The fields for a context's Prometheus, with a button that tests the entered settings.
class StoreForm : public QObject
{
    Q_OBJECT

public:
    struct Help {
        QStringList addresses; ///< The addresses that the Address box suggests.
        /// Tests the settings against the store. The future is cancelled if the context is not connected,
        /// because the test compares the store with the cluster.
        std::function<QFuture<Result<QString>>(const PrometheusSettings &, const QString &token)> test;
    };

    /// Adds the fields to `form`, which becomes this object's parent.
    StoreForm(QFormLayout &form, PrometheusSettings settings, Help help);

    PrometheusSettings edited() const;
    /// The token that the operator typed. Empty if none was typed, even if the keychain has a token.
    QString token() const;
    QWidget *firstField() const;

private:
    void addTest(QFormLayout &form);
    void showOutcome(const QString &text, bool isProblem);

    PrometheusSettings m_before;
    Help m_help;
    QComboBox *m_address;
    QLineEdit *m_selector = nullptr;
    QLineEdit *m_context = nullptr;
    QLineEdit *m_token = nullptr;
    QLineEdit *m_tokenCommand = nullptr;
    QLineEdit *m_username = nullptr;
    QPlainTextEdit *m_headers;
    QLineEdit *m_caFile = nullptr;
    QLabel *m_outcome;
    QFutureWatcher<Result<QString>> m_test;
};

} // namespace batchscope
