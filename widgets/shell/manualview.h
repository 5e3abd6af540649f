#pragma once

#include <QTextBrowser>

namespace batchscope {

/// Shows one page of the manual in the theme's colours, and follows the links between pages.
class ManualView : public QTextBrowser
{
    Q_OBJECT

public:
    ManualView();

protected:
    void resizeEvent(QResizeEvent *event) override;
    void changeEvent(QEvent *event) override;

private:
    void restyle();
    void fitPictures();
    void scrollToHeading(const QString &anchor);
};

} // namespace batchscope
