#include "app/settingsactions.h"

#include "models/monitor/prometheus.h"
#include "models/support/background.h"
#include "widgets/contextnamesdialog.h"
#include "widgets/metricssettingsdialog.h"

#include <QInputDialog>

#include <algorithm>

namespace batchscope {
namespace {

Result<void> checkMetricsSettings(const ContextSettings &settings)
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

void SettingsActions::editNamespaces()
{
    auto *dialog = new QInputDialog(m_window);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setWindowTitle(tr("Namespaces to read"));
    dialog->setLabelText(tr("Where your role does not cover the whole cluster, read these namespaces.\n"
                            "Separate them with commas. With none, the context's own namespace is read."));
    dialog->setTextValue(current().namespaces.join(u", "));
    connect(dialog, &QInputDialog::textValueSelected, this,
            [this, context = m_session.label().name](const QString &text) {
                reconnectAfter(parseNamespaces(text).and_then([&](const QStringList &names) {
                    return m_session.workspace().settings.changeContext(
                        context, [&](ContextSettings &settings) { settings.namespaces = names; });
                }));
            });
    dialog->open();
}

void SettingsActions::editMetrics()
{
    const Settings store = m_session.workspace().settings;
    const ContextSettings before = current();
    auto *dialog = new MetricsSettingsDialog(before, store.historyLimits(), checkMetricsSettings, m_window);
    connect(dialog, &QDialog::accepted, this, [=, this, context = m_session.label().name] {
        ContextSettings after = before;
        dialog->applyTo(after);
        const Result<void> saved =
            store.changeContext(context, [&](ContextSettings &settings) { dialog->applyTo(settings); })
                .and_then([&] { return store.setHistoryLimits(dialog->historyLimits()); });
        // Contexts that name the same Prometheus share its token.
        PrometheusSettings old = before.prometheus;
        for (const KnownContext &other :
             old.tokenInKeychain ? m_session.directory().contexts : std::vector<KnownContext>())
            old.tokenInKeychain &=
                store.forContext(other.name).value_or(before).prometheus.address != old.address;
        runInBackground(
            waitingPool(), this,
            [=, token = dialog->prometheusToken()] {
                return saved.and_then([&] { return storeToken(old, after.prometheus, token); });
            },
            std::bind_front(&SettingsActions::reconnectAfter, this));
    });
    dialog->open();
}

void SettingsActions::editContextNames()
{
    std::vector<ContextNamesDialog::Entry> before;
    for (const KnownContext &known : m_session.directory().contexts) {
        const ContextSettings settings = m_session.workspace().settingsOf(known.name);
        before.push_back({known.name, settings.alias, settings.colour, settings.groups});
    }
    auto *dialog = new ContextNamesDialog(before, m_window);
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
