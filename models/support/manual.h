#pragma once

#include <QList>
#include <QString>
#include <QUrl>

namespace batchscope {

/// A page of the manual, which is built into the program.
struct ManualPage {
    QString title;
    QUrl url;

    bool isHowTo() const { return url.path().contains(u"/how-to/"); }
};

/// `name` is a path below docs/, which may have an anchor, such as "queues.md#findings".
QUrl manualUrlOf(const QString &name);
/// The Markdown of the page at that URL. Empty if there is no such page.
QString manualTextAt(const QUrl &url);
/// The pages that the README's tables list, in their order.
QList<ManualPage> manualContents();
/// The anchor by which a link leads to that heading, as GitHub spells it.
QString anchorOfHeading(const QString &heading);

} // namespace batchscope
