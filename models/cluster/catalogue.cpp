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
        Catalogue catalogue;
        for (const Framework &framework : file.frameworks)
            catalogue.add(framework);
        return catalogue;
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
    for (const Framework &framework : file->frameworks)
        add(framework);
    QStringList messages;
    for (const QString &slip : file->slips)
        messages.append(tr("%1, %2.").arg(path, slip));
    return messages;
}

const Framework &Catalogue::addExternal(const Resource &resource, const QString &integration)
{
    const QString kind = resource.kind.isEmpty() ? integration.section(u'.', 0, 0) : resource.kind;
    return add(Framework{.index = size(),
                         .name = plainLine(kind, 60),
                         .kind = kind.toStdString(),
                         .group = resource.group,
                         .plural = resource.plural,
                         .preferredVersions = {resource.version},
                         .integration = integration,
                         .states = {{JobState::Failed, "Failed"},
                                    {JobState::Succeeded, "Succeeded"},
                                    {JobState::Succeeded, "Complete"},
                                    {JobState::Succeeded, "Completed"},
                                    {JobState::Suspended, {}, {}, {{FieldPath(u"spec.suspend"_s), true}}},
                                    {JobState::Running, "Running"}}});
}

const Framework &Catalogue::add(Framework framework)
{
    return *m_frameworks.emplace_back(std::make_shared<const Framework>(std::move(framework)));
}

const Framework *Catalogue::podFramework() const
{
    const auto found = std::ranges::find_if(m_frameworks, &Framework::isMadeOfPods);
    return found == m_frameworks.end() ? nullptr : found->get();
}

const Framework *Catalogue::findResource(const QString &resource) const
{
    const auto found = std::ranges::find(m_frameworks, resource, &Framework::resourceName);
    return found == m_frameworks.end() ? nullptr : found->get();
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
    for (const Framework &framework : frameworks()) {
        if (framework.kind == kind && !framework.isMadeOfPods() &&
            QAnyStringView(framework.group) == QAnyStringView(group))
            return &framework;
    }
    return nullptr;
}

QString frameworkNameOf(const QString &resource)
{
    const Framework *framework = Catalogue::builtIn().findResource(resource);
    return framework ? framework->name : resource;
}

} // namespace batchscope
