#pragma once

#include "models/analysis/contextlabel.h"
#include "models/support/period.h"
#include "widgets/charts/digest/digestfile.h"

#include <QDialog>

class QLabel;
class QListWidget;

namespace batchscope {

class PeriodPicker;

/// Chooses the period, the clusters and the format of a digest.
class DigestDialog : public QDialog
{
    Q_OBJECT

public:
    struct Choice {
        Period period;
        QStringList contexts;
        DigestFormat format = DigestFormat::Html;
    };

    /// At first only the context named `open` is ticked.
    DigestDialog(const std::vector<ContextLabel> &contexts, const QString &open, const Clock &clock,
                 QWidget *parent);

    void accept() override;

signals:
    void chosen(const batchscope::DigestDialog::Choice &choice);

private:
    PeriodPicker *m_period;
    QListWidget *m_contexts;
    QLabel *m_problem;
    DigestFormat m_format = DigestFormat::Html;
};

} // namespace batchscope
