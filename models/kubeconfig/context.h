#pragma once

#include "models/support/result.h"

#include <QJsonValue>
#include <QMap>
#include <QUrl>

#include <optional>

namespace batchscope {

/// Where an API server is, and how to know that it is the right one.
struct Cluster {
    QUrl server;
    QByteArray caPem; ///< Empty means the system's roots.
    QString tlsServerName;
    bool insecure = false;
    QUrl proxy; ///< May hold a password.
    bool disableCompression = false;
    QJsonValue execConfig;   ///< The cluster's extension for exec plugins.
    bool isApiServer = true; ///< False for a metrics URL or a Prometheus, which no kubeconfig describes.

    /// Whether a secret meant for `other` may be sent here.
    bool isSameServerAs(const Cluster &other) const;
    bool operator==(const Cluster &) const = default;
};

enum class InteractiveMode { Never, IfAvailable, Always };

struct ExecPlugin {
    QString apiVersion;
    QString command;
    QStringList args;
    QMap<QString, QString> env;
    QString installHint;
    bool provideClusterInfo = false;
    InteractiveMode interactiveMode = InteractiveMode::IfAvailable;
    bool printsBareToken = false; ///< Rather than an ExecCredential. No kubeconfig sets this.

    /// What would run, for the operator to agree to. Values that look like secrets are masked.
    QString commandLine() const;
    /// The values that must not show up in a message.
    QStringList secrets() const;
    /// Those of its arguments and variables whose names say that they are secrets.
    QStringList namedSecrets() const;
    /// Equal for plugins with the same command, arguments and environment.
    QString fingerprint() const;
    bool operator==(const ExecPlugin &) const = default;
};

/// How a user proves who they are. Files are read in when the kubeconfig is, and again as they rotate.
struct User {
    QString token;
    QString tokenFile;
    QString oidcIdToken;
    QString username;
    QString password;
    QByteArray certificatePem;
    QByteArray keyPem;
    QString certificateFile;
    QString keyFile;
    std::optional<ExecPlugin> exec;
    // For a Prometheus. No kubeconfig sets these.
    QString keychainToken;     ///< The entry that holds the token.
    QString tokenIsPasswordOf; ///< A user name, for Basic authentication.
    bool maySignInWithoutTls = false;

    bool holdsPlainSecret() const;
    /// As in kubectl, a plugin beside any other credential does not run.
    bool usesPlugin() const { return exec && !holdsPlainSecret(); }
    bool operator==(const User &) const = default;
};

struct Impersonation {
    QString user;
    QString uid;
    QStringList groups;
    QMap<QString, QStringList> extra;

    bool operator==(const Impersonation &) const = default;
};

struct Context {
    QString name;
    QString defaultNamespace;
    QString sourceFile; ///< The file that defines the context.
    QString userName;
    Cluster cluster;
    User user;
    Impersonation impersonation;
    /// Why that half cannot be used. They are apart because the keychain can stand in for either.
    std::optional<Error> clusterProblem;
    std::optional<Error> userProblem;

    std::optional<Error> problem() const { return clusterProblem ? clusterProblem : userProblem; }
    bool operator==(const Context &) const = default;
};

} // namespace batchscope
