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
    QByteArray caPem; ///< Empty to trust the system's root certificates.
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
    /// The command prints only a token, and no ExecCredential. No kubeconfig sets this.
    bool printsBareToken = false;

    /// The command line to show when the operator is asked to allow the plugin. The values of environment
    /// variables, and arguments that look like secrets, are masked.
    QString commandLine() const;
    /// The values that must not show up in a message.
    QStringList secrets() const;
    /// The values of the arguments and environment variables whose names say that they are secrets.
    QStringList namedSecrets() const;
    /// A hash of the command, its arguments and its environment.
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
    /// The key of the keychain entry that holds the token.
    // The next three members are for a Prometheus. No kubeconfig sets them.
    QString keychainToken;
    QString tokenIsPasswordOf; ///< If set, the token is sent as this user's password in Basic authentication.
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
    /// Why the cluster or the user cannot be used. The two are separate because the keychain can stand in for
    /// either.
    std::optional<Error> clusterProblem;
    std::optional<Error> userProblem;

    std::optional<Error> problem() const { return clusterProblem ? clusterProblem : userProblem; }
    bool operator==(const Context &) const = default;
};

} // namespace batchscope
