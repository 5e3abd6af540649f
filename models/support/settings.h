#pragma once

#include "models/support/boards.h"
#include "models/support/prices.h"
#include "models/support/savedview.h"
#include "models/support/series.h"
#include "models/support/storedfile.h"

namespace batchscope {

struct PrometheusSettings {
    QString address;      ///< A URL, or a Service as "namespace/name:port". Empty for none.
    QString tokenCommand; ///< Prints a token. Without one, the keychain is asked if `tokenInKeychain`.
    bool tokenInKeychain = false;
    QString context;  ///< The `context` label of batchscope_* series there, if it is not this context's name.
    QString selector; ///< PromQL matchers that pick this cluster's series.
    QMap<QString, QString> headers;
    QString username; ///< With it, the token is the password of Basic authentication.
    QString caFile;

    /// Named after the address, so that the token cannot follow a change of it.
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
    /// Where to look when a role does not reach the whole cluster.
    QStringList namespaces;
    bool importDeclined = false;
    bool scraping = true;
    QStringList scrapeTargets;   ///< As parseTargetRule reads them.
    QString kueueServiceAccount; ///< "name" in Kueue's namespace, or "namespace/name".
    PrometheusSettings prometheus;
    QList<Board> boards;
    /// Findings that the window hides, until that time.
    QMap<QString, Timestamp> snoozed;
    LoadRules load;
    QString nodeMetric; ///< The custom metric that the Nodes page shows, by its chart's name.
    QString alias;
    QString colour;
    QStringList groups;
    bool keepsRecording = false; ///< The window records it while another context is open.
    bool keepsLogTails = false;  ///< History may hold the text of failed containers' logs.

    bool operator==(const ContextSettings &) const = default;
};

enum class ThemeChoice { System, Light, Dark };

/// The labels and annotations in which the usual platforms name who submitted a job.
const QStringList &usualOwnerKeys();

/// What holds for every context.
struct Preferences {
    QString teamLabel;  ///< Empty where a team is a namespace.
    QString fleetGroup; ///< Empty for all contexts.
    ThemeChoice theme = ThemeChoice::System;
    bool notifiesOfFindings = false;
    bool notifiesOfFailures = false;
    QStringList ownerKeys = usualOwnerKeys();
    Prices prices;
    QList<SavedView> views;
};

struct HistoryLimits {
    std::chrono::days retention{30};
    qint64 mebibytes = 512;

    bool operator==(const HistoryLimits &) const = default;
};

constexpr HistoryLimits mostHistory{std::chrono::days(3650), 1'000'000};

/// Gives the limits that hold at that moment. Empty means that they are in doubt, and nothing may be deleted.
using ReadHistoryLimits = std::function<std::optional<HistoryLimits>()>;

/// All that the preferences show: what holds for every context, and the settings of one.
struct SettingsValues {
    Preferences preferences;
    HistoryLimits history;
    ContextSettings context;
};

/// The operator's preferences, in settings.json. Holds no secret.
///
/// A change writes only the values that differ. So it undoes nothing that another program saved meanwhile,
/// and replaces no mistake by a default.
class Settings
{
public:
    explicit Settings(const QString &folder = configFolder());

    const QString &path() const { return m_file.path(); }

    Result<ContextSettings> forContext(const QString &name) const;
    Result<void> changeContext(const QString &name, const std::function<void(ContextSettings &)> &edit) const;

    /// The defaults, if the file cannot be read.
    Preferences preferences() const;
    Result<void> changePreferences(const std::function<void(Preferences &)> &edit) const;

    /// A history limit that is in doubt shows as the largest, which is how it acts.
    SettingsValues valuesFor(const QString &context) const;
    Result<void> saveEdits(const QString &context, const SettingsValues &before,
                           const SettingsValues &after) const;

    /// Reads the file at each call. While that is unreadable or gone, the last limits that were read hold.
    ReadHistoryLimits followHistoryLimits() const;

    /// A message for each mistake in the file, with its place and cause.
    QStringList mistakes() const;

private:
    StoredFile m_file;
};

/// The words for ThemeChoice in the file, in the enum's order.
const QStringList &themeKeys();

/// Splits names at commas and spaces, and refuses what cannot be a namespace.
Result<QStringList> parseNamespaces(const QString &text);

/// Refuses what cannot be the key of a label, such as "team=vision". An empty key stands for none.
Result<void> checkLabelKey(const QString &key);

} // namespace batchscope
