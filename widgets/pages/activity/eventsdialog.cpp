#include "widgets/pages/activity/eventsdialog.h"

#include "models/items/tables.h"
#include "models/support/format.h"
#include "models/support/limits.h"
#include "models/support/period.h"
#include "widgets/kit/controls.h"
#include "widgets/kit/saving.h"

#include <QPushButton>
#include <QVBoxLayout>

namespace batchscope {

EventsDialog::EventsDialog(const EventQuery &query, qint64 count, const Fetch &fetch, QWidget *parent)
    : QDialog(parent), m_caveat(makeParagraph("muted")), m_view(new RowsView(u"events"_s, eventsTable({})))
{
    setAttribute(Qt::WA_DeleteOnClose);
    setWindowTitle(tr("%1 %2").arg(capitalised(query.objects), query.event));
    resize(fontMetrics().averageCharWidth() * 100, fontMetrics().height() * 28);

    auto *heading = new ElidedLabel("heading");
    heading->setText(tr("%1: %2").arg(windowTitle(), formatCount(count)));
    m_caveat->setObjectName(u"eventsCaveat"_s);
    m_caveat->setText(tr("%1 in the namespace %2 · %3")
                          .arg(plainLine(frameworkNameOf(query.resource)), plainLine(query.namespaceName),
                               formatRange(query.range)));
    m_view->setAccessibleName(windowTitle());
    m_view->setEmptyText(tr("Loading…"));
    m_view->sortByColumn(1, Qt::DescendingOrder);

    auto *close = new QPushButton(tr("Close"));
    close->setAutoDefault(false);
    connect(close, &QPushButton::clicked, this, &QDialog::reject);
    QWidget *csv = makeCsvButton(
        query.objects + u'-' + query.event, [this] { return m_view->rows().sheet(); },
        std::bind_front(&EventsDialog::exported, this));

    QFrame *card = makeCard();
    (new QVBoxLayout(card))->addWidget(m_view);
    auto *layout = new QVBoxLayout(this);
    layout->setContentsMargins(16, 14, 16, 14);
    layout->addWidget(heading);
    layout->addWidget(m_caveat);
    layout->addWidget(card, 1);
    layout->addWidget(makeRow({csv, nullptr, close}));

    connect(&m_answer, &QFutureWatcherBase::finished, this,
            [this, count] { showEvents(m_answer.isCanceled() ? Events() : m_answer.result(), count); });
    m_answer.setFuture(fetch(query));
}

void EventsDialog::showEvents(const Events &events, qint64 count)
{
    m_view->rows().setTable(eventsTable(events));
    m_view->setEmptyText(tr("None."));
    const qint64 listed = std::ssize(events);
    if (listed >= count)
        return;
    m_caveat->setText(m_caveat->text() + u'\n' +
                      (listed >= limits::eventsListed
                           ? tr("Only the newest %1 are listed.")
                           : tr("The history on this computer names only %1 of them."))
                          .arg(formatCount(listed)));
}

} // namespace batchscope
