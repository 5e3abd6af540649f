#include "models/simulation/whatifchange.h"

#include "models/admission/amounts.h"
#include "models/support/files.h"
#include "models/support/format.h"
#include "models/support/limits.h"
#include "models/support/yaml.h"

#include <QFileInfo>
#include <QJsonArray>
#include <QRegularExpression>

namespace batchscope {

namespace {

/// Adds the document to `objects`. For a list, as kubectl prints one, it adds the items instead.
Result<void> addObjects(std::vector<QJsonObject> &objects, const QJsonValue &document, int line)
{
    const QString kind = document[u"kind"].toString();
    if (kind.endsWith(u"List") && document[u"items"].isArray()) {
        for (const QJsonValue item : document[u"items"].toArray()) {
            if (Result<void> added = addObjects(objects, item, line); !added)
                return added;
        }
        return {};
    }
    if (kind.isEmpty() || document[u"apiVersion"].toString().isEmpty())
        return fail(
            tr("line %1: this is no Kubernetes object, since it lacks an apiVersion or a kind").arg(line));
    objects.push_back(document.toObject());
    return {};
}

Result<std::vector<QJsonObject>> objectsIn(const std::vector<YamlNode::Pointer> &documents)
{
    std::vector<QJsonObject> objects;
    for (const YamlNode::Pointer &document : documents) {
        std::optional<Error> problem;
        if (const Result<void> added =
                addObjects(objects, YamlValue(document, &problem).toJson(), document->line);
            !added)
            return fail(added.error());
    }
    if (objects.empty())
        return fail(tr("it has no objects"));
    if (std::ssize(objects) > limits::submittedJobs)
        return fail(tr("it has more than %1 objects").arg(formatCount(limits::submittedJobs)));
    return objects;
}

QString phraseFor(const FinishJob &change)
{
    return tr("%1 ends").arg(change.job.qualifiedName());
}

QString phraseFor(const SubmitJobs &change)
{
    return change.file == u"-" ? tr("standard input is submitted")
                               : tr("%1 is submitted").arg(QFileInfo(change.file).fileName());
}

QString phraseFor(const SetQuota &change)
{
    const QString amount = describeAmount(ResourceName(change.resource), change.nominal);
    const QString queue = change.queue.section(u'/', -1);
    return change.flavor.isEmpty() ? tr("%1 has a quota of %2").arg(queue, amount)
                                   : tr("%1 has a quota of %2 in %3").arg(queue, amount, change.flavor);
}

QString phraseFor(const SetPriority &change)
{
    return tr("%1 has priority %2").arg(change.job.qualifiedName(), QString::number(change.priority));
}

QString phraseFor(const DrainNode &change)
{
    return tr("%1 is drained").arg(change.node);
}

QString phraseFor(const AddNodes &change)
{
    return change.count == 1 ? tr("1 node like %1 joins").arg(change.node)
                             : tr("%1 nodes like %2 join").arg(formatCount(change.count), change.node);
}

QString argumentFor(const FinishJob &change)
{
    return u"--finish=%1/%2"_s.arg(change.job.resource, change.job.qualifiedName());
}

QString argumentFor(const SubmitJobs &change)
{
    return u"--submit="_s + change.file;
}

QString argumentFor(const SetQuota &change)
{
    return u"--quota=%1:%2:%3=%4"_s.arg(change.queue, change.flavor, change.resource,
                                        asManifestQuantity(ResourceName(change.resource), change.nominal));
}

QString argumentFor(const SetPriority &change)
{
    return u"--priority=%1/%2=%3"_s.arg(change.job.resource, change.job.qualifiedName(),
                                        QString::number(change.priority));
}

QString argumentFor(const DrainNode &change)
{
    return u"--drain="_s + change.node;
}

QString argumentFor(const AddNodes &change)
{
    return u"--add-nodes=%1:%2"_s.arg(QString::number(change.count), change.node);
}

/// A key for what the change is about, without its amount.
QString subjectOf(WhatIfChange change)
{
    if (auto *quota = std::get_if<SetQuota>(&change))
        quota->nominal = {};
    else if (auto *priority = std::get_if<SetPriority>(&change))
        priority->priority = 0;
    else if (auto *nodes = std::get_if<AddNodes>(&change))
        nodes->count = 0;
    return asArguments({change}).first();
}

} // namespace

Result<SubmitJobs> SubmitJobs::read(const QString &file)
{
    const Result<QByteArray> bytes = readFile(file, limits::manifestBytes);
    if (!bytes)
        return fail(bytes.error());
    Result<std::vector<QJsonObject>> objects = parseYamlDocuments(*bytes).and_then(objectsIn);
    if (!objects)
        return fail(tr("The manifest %1 cannot be read: %2.").arg(file, objects.error().message));
    return SubmitJobs{file, *std::move(objects)};
}

QString SubmitJobs::namespaceOf(const QJsonObject &object, const QString &ofContext) const
{
    const QString own = object.value(u"metadata")[u"namespace"].toString();
    return !own.isEmpty() ? own : namespaceName.isEmpty() ? ofContext : namespaceName;
}

Result<SetQuota> SetQuota::parse(const QString &text)
{
    static const QRegularExpression form(u"^([^:=]+):([^:=]*):([^:=]+)=(.+)$"_s);
    const QRegularExpressionMatch match = form.match(text);
    if (!match.hasMatch())
        return fail(tr("A quota is written QUEUE:FLAVOR:RESOURCE=QUANTITY, not \"%1\".").arg(text));
    return readAmount(match.captured(4)).map([&](Quantity amount) {
        return SetQuota{match.captured(1), match.captured(2), match.captured(3), amount};
    });
}

Result<Quantity> SetQuota::readAmount(const QString &text)
{
    // Kubernetes reads "+2" as 2, but whoever types it here means two more.
    if (text.startsWith(u'+'))
        return fail(tr("Write the whole new quota, and not a change such as \"%1\".").arg(text));
    const std::optional<Quantity> amount = Quantity::parse(viewOf(text.toUtf8()));
    if (!amount || *amount < Quantity())
        return fail(tr("A quota is a quantity of 0 or more, such as 16 or 512Gi, not \"%1\".").arg(text));
    return *amount;
}

Result<AddNodes> AddNodes::parse(const QString &text)
{
    AddNodes change{text.section(u':', 0, 0).toLongLong(), text.section(u':', 1)};
    if (change.count < 1 || change.count > limits::addedNodes || change.node.isEmpty())
        return fail(tr("New nodes are written COUNT:NODE, with a count from 1 to %1, not \"%2\".")
                        .arg(formatCount(limits::addedNodes), text));
    return change;
}

QString describe(const WhatIfChange &change)
{
    return plainLine(std::visit([](const auto &one) { return phraseFor(one); }, change));
}

void addChange(WhatIfChanges &changes, const WhatIfChange &change)
{
    if (const auto same = std::ranges::find(changes, subjectOf(change), subjectOf); same != changes.end())
        *same = change;
    else
        changes.push_back(change);
}

QStringList asArguments(const WhatIfChanges &changes)
{
    QStringList arguments;
    for (const WhatIfChange &change : changes)
        arguments.append(std::visit([](const auto &one) { return argumentFor(one); }, change));
    return arguments;
}

} // namespace batchscope
