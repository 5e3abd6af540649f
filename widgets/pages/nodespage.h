#pragma once

#include "widgets/pages/tablepage.h"

namespace batchscope {

class NodesPage : public TablePage
{
    Q_OBJECT

public:
    NodesPage();

    QString title() const override { return tr("Nodes"); }

private:
    Summary summarise(const Analysis &analysis) const override;
};

} // namespace batchscope
