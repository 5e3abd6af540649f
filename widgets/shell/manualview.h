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
    void doSetSource(const QUrl &url, QTextDocument::ResourceType type) override;
    QVariant loadResource(int type, const QUrl &url) override;
    void resizeEvent(QResizeEvent *event) override;
    void changeEvent(QEvent *event) override;

private:
    void restyle();
    void fitPictures();
    void scrollToHeading(const QString &anchor);

    QUrl m_page; ///< The page that is shown or being loaded. Its pictures are found relative to it.
};

} // namespace batchscope
