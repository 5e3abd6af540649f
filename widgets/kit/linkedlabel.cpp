#include "widgets/kit/linkedlabel.h"

#include "widgets/kit/links.h"
#include "widgets/kit/theme.h"

#include <QEvent>

namespace batchscope {

namespace {

bool continuesName(QStringView text, qsizetype at, qsizetype step)
{
    const auto isPartOfName = [&](qsizetype i) {
        return i >= 0 && i < text.size() && (text[i].isLetterOrNumber() || u"-/_"_s.contains(text[i]));
    };
    return isPartOfName(at) || (at >= 0 && at < text.size() && text[at] == u'.' && isPartOfName(at + step));
}

bool standsAt(const NamedLink &link, QStringView text, qsizetype at)
{
    if (!text.sliced(at).startsWith(link.name) || continuesName(text, at + link.name.size(), 1))
        return false;
    if (link.within.isEmpty())
        return true;
    const qsizetype phrase = text.lastIndexOf(link.within, at);
    return phrase >= 0 && at < phrase + link.within.size();
}

} // namespace

LinkedLabel::LinkedLabel(const char *role)
{
    setTextFormat(Qt::RichText);
    setProperty("role", QString::fromLatin1(role));
    setWordWrap(true);
    setMinimumWidth(1);
    connect(this, &QLabel::linkActivated, this,
            [this](const QString &index) { openLink(this, m_links.at(index.toUInt()).link); });
}

void LinkedLabel::setLinkedText(const QString &text, std::vector<NamedLink> links)
{
    std::erase_if(links,
                  [&](const NamedLink &one) { return one.name.isEmpty() || !text.contains(one.name); });
    std::ranges::stable_sort(links, std::greater(), [](const NamedLink &one) { return one.name.size(); });
    m_links = std::move(links);
    m_plainText = text;
    setAccessibleName(text);
    // The Tab key stops only at a label that has links.
    setTextInteractionFlags(m_links.empty() ? Qt::TextSelectableByMouse : Qt::TextBrowserInteraction);
    showText();
}

void LinkedLabel::showText()
{
    const QStringView text(m_plainText);
    QString html;
    for (qsizetype at = 0; at < text.size();) {
        const auto link = continuesName(text, at - 1, -1)
                              ? m_links.end()
                              : std::ranges::find_if(
                                    m_links, [&](const NamedLink &one) { return standsAt(one, text, at); });
        if (link == m_links.end()) {
            html += QString(text[at++]).toHtmlEscaped();
            continue;
        }
        html += u"<a href='%1' style='text-decoration: none; color: %2'>%3</a>"_s.arg(
            QString::number(link - m_links.begin()), Theme::current().accent.name(),
            link->name.toHtmlEscaped());
        at += link->name.size();
    }
    setText(u"<div style='white-space: pre-wrap'>%1</div>"_s.arg(html));
}

void LinkedLabel::changeEvent(QEvent *event)
{
    QLabel::changeEvent(event);
    if (event->type() == QEvent::PaletteChange)
        showText();
}

} // namespace batchscope
