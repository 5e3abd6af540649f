#pragma once

#include "models/admission/queuerows.h"
#include "models/simulation/whatifchange.h"

class QWidget;

namespace batchscope {

// Each of these functions opens a dialog that asks for the amount of one change, and then adds the change to
// the What-if page.

void askForQuota(QWidget *from, const QueueRow &queue);
void askForPriority(QWidget *from, const NamedJob &job);
void askForNodes(QWidget *from, const QString &likeNode);

} // namespace batchscope
