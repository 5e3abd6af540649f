#include "models/schedulers/kueue/kueueconfig.h"

#include "models/support/yaml.h"

namespace batchscope {
Result<Integrations> parseKueueConfig(const QByteArray &yaml)
{
    return parseYaml(yaml).and_then([](const YamlNode::Pointer &document) -> Result<Integrations> {
        std::optional<Error> problem;
        const YamlValue integrations = YamlValue(document, &problem)[u"integrations"];
        const YamlValue listed = integrations[u"frameworks"];
        Integrations config{listed.exists() ? listed.strings() : QStringList{u"batch/job"_s},
                            integrations[u"externalFrameworks"].strings()};
        if (problem)
            return fail(*problem);
        config.frameworks += config.externalFrameworks;
        config.frameworks.removeDuplicates();
        return config;
    });
}

} // namespace batchscope
