#pragma once

#include "models/analysis/contextlabel.h"
#include "models/api/acceptance.h"
#include "models/credentials/resolving.h"
#include "models/demo/demo.h"
#include "models/monitor/monitoroptions.h"
#include "models/session/settingscache.h"

namespace batchscope {

/// Where contexts and settings come from in this run. A copy may go to another thread.
struct Workspace {
    KubeconfigPaths kubeconfig;
    ContextStore store = ContextStore(checkAcceptedByCluster);
    ChoiceStore choices = ChoiceStore();
    Settings settings = Settings();
    /// Its contexts are offered beside the real ones, or instead of them if `demoOnly`.
    std::shared_ptr<const Demo> demo;
    bool demoOnly = false;
    std::shared_ptr<SettingsCache> settingsCache = std::make_shared<SettingsCache>();

    ContextDirectory loadDirectory() const;
    static QString frameworksFile() { return configFolder() + u"/frameworks.yaml"_s; }
    static QString logPatternsFile() { return configFolder() + u"/log-patterns.yaml"_s; }
    /// A message for each mistake in settings.json and in those two files.
    QStringList mistakes() const;
    bool isDemo(const QUrl &server) const { return demo && demo->serves(server); }
    /// `options`, with what this workspace knows of the context.
    MonitorOptions optionsFor(const Context &context, MonitorOptions options) const;

    ContextSettings settingsOf(const QString &context) const
    {
        return settingsCache->forContext(settings, context);
    }
    QList<Board> boardsOf(const QString &context) const { return boardsOf(context, settingsOf(context)); }
    /// A demo context that has no board of the operator's own has a sample one.
    QList<Board> boardsOf(const QString &context, const ContextSettings &saved) const;
    ContextLabel labelOf(const KnownContext &known) const;
    std::vector<ContextLabel> labelsOf(const std::vector<KnownContext> &contexts) const;
    /// As `ContextDirectory::choose`, where the name may also be an alias.
    Result<KnownContext> choose(const ContextDirectory &directory, const QString &name) const;
    QStringList groupsOf(const std::vector<KnownContext> &contexts) const;
    std::vector<KnownContext> inGroup(std::vector<KnownContext> contexts, const QString &group) const;
};

} // namespace batchscope
