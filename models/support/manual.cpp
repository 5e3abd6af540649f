#include "models/support/manual.h"

#include "models/support/text.h"

#include <QFile>
#include <QRegularExpression>

namespace batchscope {

QUrl manualUrlOf(const QString &name)
{
    return QUrl(u"qrc:/manual/docs/"_s).resolved(QUrl(name));
}

QString manualTextAt(const QUrl &url)
{
    QFile file(u':' + url.path());
    return url.scheme() == u"qrc" && file.open(QIODevice::ReadOnly) ? QString::fromUtf8(file.readAll())
                                                                    : QString();
}

QList<ManualPage> manualContents()
{
    static const QRegularExpression row(uR"(^\| \[(.+?)\]\(docs/(.+?)\))"_s,
                                        QRegularExpression::MultilineOption);
    QList<ManualPage> pages;
    for (const QRegularExpressionMatch &link : row.globalMatch(manualTextAt(manualUrlOf(u"../README.md"_s))))
        pages.append({link.captured(1), manualUrlOf(link.captured(2))});
    return pages;
}

QString anchorOfHeading(const QString &heading)
{
    static const QRegularExpression punctuation(uR"([^\w -])"_s);
    return heading.toLower().remove(punctuation).replace(u' ', u'-');
}

} // namespace batchscope
