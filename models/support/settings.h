#pragma once

#include "models/support/boards.h"
#include "models/support/historylimits.h"
#include "models/support/prices.h"
#include "models/support/savedview.h"
#include "models/support/series.h"
#include "models/support/storedfile.h"

namespace batchscope {

struct PrometheusSettings {
    QString address; ///< A URL, or a Service as "namespace/name:port". Empty for none.
    /// A shell command that prints a token. If it is empty, the token is read from the keychain if
    /// `tokenInKeychain` is set.
    QString tokenCommand;
    bool tokenInKeychain = false;
    /// The `context` label of this cluster's batchscope_* series in the store, if it is not this context's
    /// name.
    QString context;
    QString selector; ///< PromQL matchers that pick this cluster's series.
    QMap<QString, QString> headers;
    QString username; ///< If set, Basic authentication is used, with the token as the password.
    QString caFile;

    /// The key of the token in the keychain. It includes the address, so that changing the address cannot
    /// send the token to another server.
    QString keychainEntry() const { return u".prometheus "_s + address; }
    bool operator==(const PrometheusSettings &) const = default;
};

/// When a node is hot or cold, and when a GPU is idle.
struct LoadRules {
    double hotPercent = 80;
    double coldPercent = 20;
    double idlePercent = 5;
    Duration idleFor = 15min;

    bool operator==(const LoadRules &) const = default;
};

struct ContextSettings {
    /// The namespaces to read if the user's role does not cover the whole cluster.
    QStringList namespaces;
    bool importDeclined = false;
    bool scraping = true;
    QStringList scrapeTargets;   ///< As parseTargetRule reads them.
    QString kueueServiceAccount; ///< "name" in Kueue's namespace, or "namespace/name".
    PrometheusSettings prometheus;
    QList<Board> boards;
    /// The findings that the window hides, each with the time at which it shows again.
    QMap<QString, Timestamp> snoozed;
    LoadRules load;
    QString nodeMetric; ///< The custom metric that the Nodes page shows, by its chart's name.
    QString alias;
    QString colour;
    QStringList groups;
    bool keepsRecording = false; ///< The window records this context while another is open.
    bool keepsLogTails = false;  ///< History may hold the text of failed containers' logs.

    bool operator==(const ContextSettings &) const = default;
};

enum class ThemeChoice { System, Light, Dark };

/// The labels and annotations in which the usual platforms name who submitted a job.
const QStringList &usualOwnerKeys();

/// The settings that apply to every context.
struct Preferences {
    QString teamLabel;  ///< The label that names a team. Empty if each namespace is a team.
    QString fleetGroup; ///< The group of contexts that makes up the fleet. Empty for all contexts.
    ThemeChoice theme = ThemeChoice::System;
    bool notifiesOfFindings = false;
    bool notifiesOfFailures = false;
    QStringList ownerKeys = usualOwnerKeys();
    Prices prices;
    QList<SavedView> views;
};

/// Everything that the preferences dialog shows: the global settings, and the settings of one context.
struct SettingsValues {
    Preferences preferences;
    HistoryLimits history;
    ContextSettings context;
};

/// The operator's preferences, in settings.json. Holds no secret.
///
/// A change writes only the values that it altered. So it does not undo what another program saved meanwhile,
/// and does not replace a mistyped value with a default.
class Settings
{
public:
    explicit Settings(const QString &folder = configFolder());

    const QString &path() const { return m_file.path(); }

    Result<ContextSettings> forContext(const QString &name) const;
    Result<void> changeContext(const QString &name, const std::function<void(ContextSettings &)> &edit) const;

    /// Returns the defaults if the file cannot be read.
    Preferences preferences() const;
    Result<void> changePreferences(const std::function<void(Preferences &)> &edit) const;

    /// A history limit that cannot be read is returned as the largest allowed, so that it deletes nothing
    /// early.
    SettingsValues valuesFor(const QString &context) const;
    Result<void> saveEdits(const QString &context, const SettingsValues &before,
                           const SettingsValues &after) const;

    /// Returns a function that reads the history limits from the file at each call. While the file is
    /// unreadable, the function repeats its last result.
    ReadHistoryLimits followHistoryLimits() const;

    /// A message for each mistake in the file, with its place and cause.
    QStringList mistakes() const;

private:
    StoredFile m_file;
};

/// The words for ThemeChoice in the file, in the enum's order.
const QStringList &themeKeys();

} // namespace batchscope
