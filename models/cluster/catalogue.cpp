#include "models/cluster/catalogue.h"

#include "models/cluster/frameworksfile.h"
#include "models/support/files.h"
#include "models/support/limits.h"

namespace batchscope {

Result<Catalogue> Catalogue::parse(const QByteArray &yaml)
{
    return readFrameworks(yaml, {}).and_then([](const FrameworksFile &file) -> Result<Catalogue> {
        if (!file.slips.isEmpty())
            return fail(file.slips.first());
        return Catalogue{file.frameworks};
    });
}

Result<QStringList> Catalogue::addFromFile(const QString &path)
{
    const Result<QByteArray> yaml = readFile(path, limits::kubeconfigBytes);
    if (!yaml)
        return yaml.error().kind == ErrorKind::NotFound ? Result<QStringList>() : fail(yaml.error());
    const Result<FrameworksFile> file = readFrameworks(*yaml, *this);
    if (!file)
        return fail(tr("%1 is left out: %2.").arg(path, file.error().message));
    frameworks.insert(frameworks.end(), file->frameworks.begin(), file->frameworks.end());
    QStringList messages;
    for (const QString &slip : file->slips)
        messages.append(tr("%1, %2.").arg(path, slip));
    return messages;
}

const Framework &Catalogue::addExternal(const Resource &resource, const QString &kueueName)
{
    const QString kind = resource.kind.isEmpty() ? kueueName.section(u'.', 0, 0) : resource.kind;
    return frameworks.emplace_back(
        Framework{.index = frameworks.size(),
                  .name = plainLine(kind, 60),
                  .kind = kind.toStdString(),
                  .group = resource.group,
                  .plural = resource.plural,
                  .preferredVersions = {resource.version},
                  .kueueName = kueueName,
                  .states = {{JobState::Failed, "Failed"},
                             {JobState::Succeeded, "Succeeded"},
                             {JobState::Succeeded, "Complete"},
                             {JobState::Succeeded, "Completed"},
                             {JobState::Suspended, {}, {}, {{FieldPath(u"spec.suspend"_s), true}}},
                             {JobState::Running, "Running"}}});
}

const Framework *Catalogue::podFramework() const
{
    const auto found = std::ranges::find_if(frameworks, &Framework::isMadeOfPods);
    return found == frameworks.end() ? nullptr : &*found;
}

const Catalogue &Catalogue::builtIn()
{
    static const Result<Catalogue> catalogue =
        readFile(u":/frameworks.yaml"_s, limits::kubeconfigBytes).and_then(&Catalogue::parse);
    if (!catalogue)
        qFatal("The built-in framework catalogue is broken: %s", qPrintable(catalogue.error().message));
    return *catalogue;
}

const Framework *Catalogue::findKind(std::string_view apiVersion, std::string_view kind) const
{
    const size_t slash = apiVersion.find('/');
    const QUtf8StringView group = apiVersion.substr(0, slash == std::string_view::npos ? 0 : slash);
    const auto found = std::ranges::find_if(frameworks, [&](const Framework &framework) {
        return !framework.isMadeOfPods() && framework.kind == kind &&
               QAnyStringView(framework.group) == QAnyStringView(group);
    });
    return found == frameworks.end() ? nullptr : &*found;
}

QString frameworkNameOf(const QString &resource)
{
    const std::deque<Framework> &all = Catalogue::builtIn().frameworks;
    const auto found = std::ranges::find(all, resource, &Framework::resourceName);
    return found == all.end() ? resource : found->name;
}

} // namespace batchscope
