#pragma once

#include "models/history/objectevent.h"
#include "widgets/kit/rowsview.h"

#include <QDialog>
#include <QFutureWatcher>

class QLabel;
namespace batchscope {

/// The jobs, pods or services behind one count of the Activity page. It deletes itself when it is closed.
class EventsDialog : public QDialog
{
    Q_OBJECT

public:
    using Events = std::vector<ObjectEvent>;
    using Fetch = std::function<QFuture<Events>(const EventQuery &)>;

    EventsDialog(const EventQuery &query, qint64 count, const Fetch &fetch, QWidget *parent);

signals:

    void exported(const batchscope::Result<QString> &outcome);

private:
    void showEvents(const Events &events, qint64 count);

    QLabel *m_caveat;
    RowsView *m_view;
    QFutureWatcher<Events> m_answer;
};

} // namespace batchscope
