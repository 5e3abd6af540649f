#pragma once

#include "models/kubeconfig/context.h"
#include "models/support/clock.h"

#include <stop_token>

namespace batchscope {

/// The secrets with which a request is authenticated.
struct Credential {
    QString token;
    QString username;
    QString password;
    QByteArray certificatePem;
    QByteArray keyPem;
    std::optional<Timestamp> expires;
};

/// Long enough to sign in through a browser.
constexpr Duration attendedPluginTimeout = 2min;

struct PluginRun {
    /// Whether the plugin may have this process's standard input, and write to its standard error.
    bool hasTerminal = false;
    Duration timeout = 30s;
    std::stop_token stop;
    /// Gets the plugin's standard error so far, such as a URL to visit, on the calling thread.
    std::function<void(const QString &)> onProgress;
};

/// Runs a kubeconfig's exec plugin and blocks until it ends. Plugins that use the terminal run one at a time.
Result<Credential> runExecPlugin(const ExecPlugin &plugin, const Cluster &cluster, const PluginRun &run);

} // namespace batchscope
