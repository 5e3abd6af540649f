#include "models/credentials/choices.h"

#include <QJsonArray>

namespace batchscope {
namespace {

Choices decode(const QJsonObject &content)
{
    return {content.value(u"current").toString(), content.value(u"lastOpened").toString(),
            toStringList(content.value(u"openedFiles")), toStringList(content.value(u"allowedPlugins"))};
}

} // namespace

void Choices::allowPluginOf(const Context &context)
{
    if (context.user.usesPlugin() && !allowedPlugins.contains(consentKeyOf(context)))
        allowedPlugins.append(consentKeyOf(context));
}

QString consentKeyOf(const Context &context)
{
    return context.cluster.server.toString() + u' ' + context.user.exec.value_or(ExecPlugin()).fingerprint();
}

ChoiceStore::ChoiceStore(const QString &folder) : m_file(folder + u"/choices.json"_s, 1) {}

Result<Choices> ChoiceStore::read() const
{
    return m_file.read().map(decode);
}

Result<void> ChoiceStore::change(const std::function<void(Choices &)> &edit) const
{
    return m_file.change([&](QJsonObject &content) {
        Choices choices = decode(content);
        edit(choices);
        content.insert(u"current", choices.current);
        content.insert(u"lastOpened", choices.lastOpened);
        content.insert(u"openedFiles", QJsonArray::fromStringList(choices.openedFiles));
        content.insert(u"allowedPlugins", QJsonArray::fromStringList(choices.allowedPlugins));
    });
}

} // namespace batchscope
