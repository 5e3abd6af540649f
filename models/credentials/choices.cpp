#include "models/credentials/choices.h"

#include <QJsonArray>

namespace batchscope {
namespace {

ChosenContext decodeContext(const QJsonValue &entry)
{
    return {entry[u"name"].toString(), entry[u"sourceFile"].toString(), entry[u"sourceName"].toString(),
            entry[u"server"].toString()};
}

QJsonObject encodeContext(const ChosenContext &context)
{
    return {{u"name"_s, context.name},
            {u"sourceFile"_s, context.sourceFile},
            {u"sourceName"_s, context.sourceName},
            {u"server"_s, context.server}};
}

Choices decode(const QJsonObject &content)
{
    return {decodeContext(content.value(u"current")), decodeContext(content.value(u"lastOpened")),
            toStringList(content.value(u"openedFiles")), toStringList(content.value(u"allowedPlugins"))};
}

/// Masks the plugin's secrets before it is hashed, since a password could be guessed from a hash that covers
/// it.
ExecPlugin withoutSecrets(ExecPlugin plugin)
{
    const QStringList secrets = plugin.namedSecrets();
    for (QString &argument : plugin.args) {
        if (secrets.contains(argument))
            argument = u"…"_s;
        else if (argument.contains(u'=') && secrets.contains(argument.section(u'=', 1)))
            argument = argument.section(u'=', 0, 0) + u"=…"_s;
    }
    for (QString &value : plugin.env) {
        if (secrets.contains(value))
            value = u"…"_s;
    }
    return plugin;
}

} // namespace

void Choices::allowPluginOf(const Context &context)
{
    if (context.user.usesPlugin() && !allowedPlugins.contains(consentKeyOf(context)))
        allowedPlugins.append(consentKeyOf(context));
}

QString consentKeyOf(const Context &context)
{
    return context.cluster.server.toString() + u' ' +
           withoutSecrets(context.user.exec.value_or(ExecPlugin())).fingerprint();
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
        content.insert(u"current", encodeContext(choices.current));
        content.insert(u"lastOpened", encodeContext(choices.lastOpened));
        content.insert(u"openedFiles", QJsonArray::fromStringList(choices.openedFiles));
        content.insert(u"allowedPlugins", QJsonArray::fromStringList(choices.allowedPlugins));
    });
}

} // namespace batchscope
