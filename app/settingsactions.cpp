#include "app/settingsactions.h"

#include "models/monitor/prometheus.h"
#include "models/support/background.h"
#include "widgets/contextnamesdialog.h"

#include <QApplication>

#include <algorithm>

namespace batchscope {
namespace {

Result<void> checkContextSettings(const ContextSettings &settings)
{
    if (settings.load.coldPercent >= settings.load.hotPercent)
        return fail(tr("The cold threshold must be below the hot one."));
    for (const QString &target : settings.scrapeTargets) {
        if (const Result<TargetRule> rule = parseTargetRule(target); !rule)
            return fail(rule.error());
    }
    return settings.prometheus.address.isEmpty() ? Result<void>()
                                                 : checkPrometheusSettings(settings.prometheus);
}

/// Blocks on the keychain.
Result<void> storeToken(const PrometheusSettings &before, const PrometheusSettings &after,
                        const QString &token)
{
    if (after.tokenInKeychain && !token.isEmpty()) {
        if (Result<void> written = Keychain().write(after.keychainEntry(), token); !written)
            return written;
    }
    return before.tokenInKeychain && before.address != after.address
               ? Keychain().remove(before.keychainEntry())
               : Result<void>();
}

} // namespace

SettingsActions::SettingsActions(Session &session, QWidget *window) : m_session(session), m_window(window) {}

ContextSettings SettingsActions::current() const
{
    return m_session.workspace().settingsOf(m_session.label().name);
}

void SettingsActions::reconnectAfter(const Result<void> &saved)
{
    if (saved)
        m_session.reconnect();
    else
        emit failed(fail(saved.error()));
}

void SettingsActions::edit(PreferencesDialog::Section first)
{
    const Settings &store = m_session.workspace().settings;
    const PreferencesDialog::Values before{store.preferences(), store.historyLimits(),
                                           m_session.label().shortName(), current()};
    auto *dialog = new PreferencesDialog(before, first, checkContextSettings, m_window);
    connect(dialog, &PreferencesDialog::namesWanted, this, &SettingsActions::editContextNames);
    connect(dialog, &QDialog::accepted, this, [this, dialog, before] { save(*dialog, before); });
    dialog->open();
}

void SettingsActions::save(const PreferencesDialog &dialog, const PreferencesDialog::Values &before)
{
    changePreferences([&](Preferences &preferences) { dialog.applyTo(preferences); });
    ContextSettings after = before.settings;
    dialog.applyTo(after);
    if (after == before.settings && dialog.historyLimits() == before.history &&
        dialog.prometheusToken().isEmpty())
        return;

    const Settings &store = m_session.workspace().settings;
    const Result<void> saved = store.setHistoryLimits(dialog.historyLimits()).and_then([&] {
        return before.context.isEmpty()
                   ? Result<void>()
                   : store.changeContext(m_session.label().name,
                                         [&](ContextSettings &settings) { dialog.applyTo(settings); });
    });
    // Contexts that name the same Prometheus share its token.
    PrometheusSettings old = before.settings.prometheus;
    for (const KnownContext &other :
         old.tokenInKeychain ? m_session.directory().contexts : std::vector<KnownContext>())
        old.tokenInKeychain &=
            store.forContext(other.name).value_or(before.settings).prometheus.address != old.address;
    runInBackground(
        waitingPool(), this,
        [=, token = dialog.prometheusToken()] {
            return saved.and_then([&] { return storeToken(old, after.prometheus, token); });
        },
        std::bind_front(&SettingsActions::reconnectAfter, this));
}

void SettingsActions::editContextNames()
{
    std::vector<ContextNamesDialog::Entry> before;
    for (const KnownContext &known : m_session.directory().contexts) {
        const ContextSettings settings = m_session.workspace().settingsOf(known.name);
        before.push_back({known.name, settings.alias, settings.colour, settings.groups});
    }
    auto *dialog = new ContextNamesDialog(
        before, QApplication::activeModalWidget() ? QApplication::activeModalWidget() : m_window);
    connect(dialog, &QDialog::accepted, this, [this, dialog, before] {
        for (const ContextNamesDialog::Entry &entry : dialog->entries()) {
            if (std::ranges::count(before, entry) > 0)
                continue;
            const Result<void> saved =
                m_session.workspace().settings.changeContext(entry.context, [&](ContextSettings &settings) {
                    settings.alias = entry.alias;
                    settings.colour = entry.colour;
                    settings.groups = entry.groups;
                });
            if (!saved || entry.context == m_session.label().name)
                reconnectAfter(saved);
        }
        emit changed();
    });
    dialog->open();
}

void SettingsActions::changePreferences(const std::function<void(Preferences &)> &edit)
{
    if (const Result<void> saved = m_session.workspace().settings.changePreferences(edit); !saved)
        emit failed(fail(saved.error()));
    emit changed();
}

void SettingsActions::togglePin(const SeriesQuery &query)
{
    const Result<void> saved =
        m_session.workspace().settings.changeContext(m_session.label().name, [&](ContextSettings &settings) {
            if (!settings.pins.removeOne(query))
                settings.pins.append(query);
        });
    if (saved)
        m_session.setPins(current().pins);
    else
        emit failed(fail(saved.error()));
}

void SettingsActions::changeAnalysis(const std::function<void(ContextSettings &)> &edit)
{
    const Result<void> saved = m_session.workspace().settings.changeContext(m_session.label().name, edit);
    if (saved)
        m_session.applyAnalysisSettings();
    else
        emit failed(fail(saved.error()));
}

void SettingsActions::snooze(const QStringList &findings, Duration length)
{
    changeAnalysis([&, now = m_session.options().clock()](ContextSettings &settings) {
        QMap<QString, Timestamp> &snoozed = settings.snoozed;
        snoozed.removeIf([&](QMap<QString, Timestamp>::iterator entry) { return entry.value() <= now; });
        for (const QString &finding : findings)
            snoozed.insert(finding, now + length);
    });
}

void SettingsActions::wakeAll()
{
    changeAnalysis([](ContextSettings &settings) { settings.snoozed.clear(); });
}

void SettingsActions::chooseNodeMetric(const QString &metric)
{
    changeAnalysis([&](ContextSettings &settings) { settings.nodeMetric = metric; });
}

} // namespace batchscope
