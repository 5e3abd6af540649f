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

    /// `name` begins the names of the picker's parts.
    AdoptionCard(const QString &name, Fetch fetch, const Clock &clock);

    /// The page finds a place for it.
    PeriodPicker &picker() const { return *m_picker; }
    /// Stands for the contexts and namespaces that `fetch` reads. Another drops the figures at once.
    void setSubject(const QString &subject);
    /// Null while it loads.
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
