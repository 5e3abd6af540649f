#pragma once

#include "models/analysis/drilldown.h"

#include <QLabel>

namespace batchscope {

/// A paragraph of plain text in which known names are links.
class LinkedLabel : public QLabel
{
    Q_OBJECT

public:
    explicit LinkedLabel(const char *role = nullptr);

    /// Where two names overlap, the longer one is the link.
    void setLinkedText(const QString &text, std::vector<NamedLink> links);
    const QString &plainText() const { return m_plainText; }

protected:
    void changeEvent(QEvent *event) override;

private:
    void showText();

    QString m_plainText;
    std::vector<NamedLink> m_links;
};

} // namespace batchscope
