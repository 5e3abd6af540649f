#include "models/kubeconfig/context.h"

#include <QCryptographicHash>
#include <QJsonArray>
#include <QJsonDocument>
#include <QRegularExpression>

namespace batchscope {
namespace {

bool namesSecret(const QString &name)
{
    static const QRegularExpression pattern(
        uR"((secret|password|passwd|passphrase|token|[-_]key|apikey)\w*\z)"_s,
        QRegularExpression::CaseInsensitiveOption);
    return pattern.match(name).hasMatch();
}

QStringList secretArguments(const QStringList &args)
{
    QStringList values;
    for (qsizetype i = 0; i < args.size(); ++i) {
        if (!args[i].startsWith(u'-') || !namesSecret(args[i].section(u'=', 0, 0)))
            continue;
        if (args[i].contains(u'='))
            values.append(args[i].section(u'=', 1));
        else if (i + 1 < args.size())
            values.append(args[i + 1]);
    }
    return values;
}

} // namespace

bool Cluster::isSameServerAs(const Cluster &other) const
{
    return server == other.server && caPem.simplified() == other.caPem.simplified() &&
           insecure == other.insecure && tlsServerName == other.tlsServerName;
}

QString ExecPlugin::commandLine() const
{
    QStringList words;
    for (const QString &name : env.keys())
        words.append(name + u"=…"_s);
    words.append(shellQuoted(command));
    const QStringList hidden = secretArguments(args);
    for (const QString &argument : args) {
        // Only a whole value is masked, so that a file cannot hide the rest of its command this way.
        const bool isValue = hidden.contains(argument) && !argument.contains(u' ');
        const bool hasValue = argument.contains(u'=') && hidden.contains(argument.section(u'=', 1));
        if (isValue || hasValue)
            words.append((isValue ? QString() : shellQuoted(argument.section(u'=', 0, 0)) + u'=') + u'…');
        else
            words.append(shellQuoted(argument));
    }
    const QString line = words.join(u' ');
    return plainLine(line, line.size());
}

QStringList ExecPlugin::secrets() const
{
    return env.values() + secretArguments(args);
}

QStringList ExecPlugin::namedSecrets() const
{
    QStringList values = secretArguments(args);
    for (const auto &[name, value] : env.asKeyValueRange()) {
        if (namesSecret(name))
            values.append(value);
    }
    return values;
}

QString ExecPlugin::fingerprint() const
{
    const QJsonArray parts{command, QJsonArray::fromStringList(args), QJsonArray::fromStringList(env.keys()),
                           QJsonArray::fromStringList(env.values())};
    const QByteArray text = QJsonDocument(parts).toJson(QJsonDocument::Compact);
    return QString::fromLatin1(QCryptographicHash::hash(text, QCryptographicHash::Sha256).toHex());
}

bool User::holdsPlainSecret() const
{
    return !token.isEmpty() || !oidcIdToken.isEmpty() || !password.isEmpty() || !keyPem.isEmpty();
}

} // namespace batchscope
