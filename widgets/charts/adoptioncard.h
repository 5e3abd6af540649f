#pragma once

#include "widgets/charts/figurecard.h"
#include "widgets/charts/figures/adoptionfigure.h"
#include "widgets/kit/asked.h"
#include "widgets/kit/periodpicker.h"

#include <QTimer>

namespace batchscope {

/// Adoption over a period that the operator chooses. It reads history only while it is visible.
class AdoptionCard : public FigureCard
{
    Q_OBJECT

public:
    using Fetch = std::function<QFuture<AdoptionPtr>(const Period &)>;

    /// `name` is the prefix of the object names of the period picker's widgets.
    AdoptionCard(const QString &name, Fetch fetch, const Clock &clock);

    /// The period picker. It is not part of the card, so the page must add it to a layout.
    PeriodPicker &picker() const { return *m_picker; }
    /// `subject` identifies the contexts and namespaces that `fetch` reads. Setting a different subject drops
    /// the shown figures at once.
    void setSubject(const QString &subject);
    /// Null while the figures load.
    AdoptionPtr adoption() const { return m_answer.answer().value_or(nullptr); }

signals:
    void answered();

protected:
    void showEvent(QShowEvent *event) override;

private:
    void ask();
    void showAnswer();

    Fetch m_fetch;
    PeriodPicker *m_picker;
    QString m_subject;
    Asked<AdoptionPtr> m_answer;
    QTimer m_refresh;
};

} // namespace batchscope
