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

/// The fields for a context's Prometheus, with a button that tries what they hold.
class StoreForm : public QObject
{
    Q_OBJECT

public:
    struct Help {
        QStringList addresses; ///< To choose from.
        /// It is cancelled where there is no cluster to compare with.
        std::function<QFuture<Result<QString>>(const PrometheusSettings &, const QString &token)> test;
    };

    /// Adds its rows to the form, and belongs to that.
    StoreForm(QFormLayout &form, PrometheusSettings settings, Help help);

    PrometheusSettings edited() const;
    /// Empty unless a new one was typed.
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
