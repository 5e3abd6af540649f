#include "app/settingsactions.h"

#include "models/metrics/storeclient.h"
#include "models/support/background.h"
#include "widgets/shell/contextsdialog.h"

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

/// Whether the running monitor can go on with the new settings. A change of any setting that is not named
/// here leads to a new connection.
bool readsAlike(ContextSettings before, const ContextSettings &after)
{
    before.alias = after.alias;
    before.colour = after.colour;
    before.groups = after.groups;
    before.importDeclined = after.importDeclined;
    before.snoozed = after.snoozed;
    before.nodeMetric = after.nodeMetric;
    before.load = after.load;
    before.boards = after.boards;
    before.keepsRecording = after.keepsRecording;
    before.keepsLogTails = after.keepsLogTails;
    return before == after;
}

SettingsValues valuesOf(const ContextsDialog::Entry &entry)
{
    return {.context = {.alias = entry.alias,
                        .colour = entry.colour,
                        .groups = entry.groups,
                        .keepsRecording = entry.keepsRecording}};
}

/// Writes the token to the keychain. If that would replace another token, Prometheus must accept the new
/// token first. It blocks on the keychain and on that test.
Result<void> storeToken(const PrometheusSettings &settings, const QString &token)
{
    const Keychain keychain;
    if (const Result<void> unlocked = keychain.checkUnlocked(); !unlocked)
        return fail(unlocked.error());
    const Result<QString> kept = keychain.read(settings.keychainEntry());
    if (!kept && kept.error().kind != ErrorKind::NotFound)
        return fail(kept.error());
    if (kept && *kept != token) {
        if (const Result<void> accepted = checkPrometheusToken(settings, token); !accepted)
            return fail(tr("The keychain keeps the earlier token, because the new one did not pass a test "
                           "with Prometheus. %1")
                            .arg(accepted.error().message));
    }
    return keychain.write(settings.keychainEntry(), token);
}

} // namespace

SettingsActions::SettingsActions(Session &session, QWidget *window) : m_session(session), m_window(window) {}

ContextSettings SettingsActions::current() const
{
    return m_session.workspace().settingsOf(m_session.label().name);
}

void SettingsActions::edit(PreferencesDialog::Section first)
{
    const QString context = m_session.label().name;
    const StoreForm::Help help{m_session.analysis() ? m_session.analysis()->storeAddresses : QStringList(),
                               [this, context](const PrometheusSettings &settings, const QString &token) {
                                   return m_session.label().name == context
                                              ? m_session.testStore(settings, token)
                                              : QFuture<Result<QString>>();
                               }};
    auto *dialog =
        new PreferencesDialog(m_session.workspace().settings.valuesFor(context),
                              m_session.label().shortName(), first, checkContextSettings, help, m_window);
    connect(dialog, &PreferencesDialog::contextsWanted, this, &SettingsActions::editContexts);
    connect(dialog, &QDialog::accepted, this, [this, dialog, context, before = dialog->edited()] {
        save(context, before, dialog->edited(), dialog->prometheusToken());
    });
    dialog->open();
}

void SettingsActions::save(const QString &context, const SettingsValues &before, const SettingsValues &after,
                           const QString &token)
{
    const Settings &store = m_session.workspace().settings;
    const Result<void> saved = store.saveEdits(context, before, after);
    if (!saved) {
        emit failed(fail(saved.error()));
        return;
    }
    emit changed();
    if (readsAlike(before.context, after.context) &&
        before.preferences.ownerKeys == after.preferences.ownerKeys && token.isEmpty()) {
        m_session.applySettings();
        return;
    }

    // Contexts that name the same Prometheus share its token.
    const PrometheusSettings &old = before.context.prometheus;
    const bool isOldTokenUnused =
        old.tokenInKeychain && old.address != after.context.prometheus.address &&
        std::ranges::none_of(m_session.directory().contexts, [&](const KnownContext &other) {
            return store.forContext(other.name).value_or(before.context).prometheus.address == old.address;
        });
    const auto work = [old, isOldTokenUnused, token, prometheus = after.context.prometheus] {
        const Result<void> stored =
            prometheus.tokenInKeychain && !token.isEmpty() ? storeToken(prometheus, token) : Result<void>();
        return stored && isOldTokenUnused ? Keychain().remove(old.keychainEntry()) : stored;
    };
    runInBackground(waitingPool(), this, work, [this](const Result<void> &stored) {
        m_session.reconnect();
        if (!stored)
            emit failed(fail(stored.error()));
    });
}

void SettingsActions::editContexts()
{
    std::vector<ContextsDialog::Entry> before;
    for (const KnownContext &known : m_session.directory().contexts) {
        const ContextSettings settings = m_session.workspace().settingsOf(known.name);
        before.push_back(
            {known.name, settings.alias, settings.colour, settings.groups, settings.keepsRecording});
    }
    auto *dialog = new ContextsDialog(
        before, QApplication::activeModalWidget() ? QApplication::activeModalWidget() : m_window);
    connect(dialog, &QDialog::accepted, this, [this, dialog, before] {
        for (const ContextsDialog::Entry &entry : dialog->entries()) {
            const auto old = std::ranges::find(before, entry.context, &ContextsDialog::Entry::context);
            if (*old == entry)
                continue;
            const Result<void> saved =
                m_session.workspace().settings.saveEdits(entry.context, valuesOf(*old), valuesOf(entry));
            if (!saved)
                emit failed(fail(saved.error()));
        }
        m_session.applySettings();
        emit changed();
    });
    dialog->open();
}

void SettingsActions::changePreferences(const std::function<void(Preferences &)> &edit)
{
    if (const Result<void> saved = m_session.workspace().settings.changePreferences(edit); !saved)
        emit failed(fail(saved.error()));
    m_session.applySettings();
    emit changed();
}

void SettingsActions::keepRecording(const QString &context)
{
    const Result<void> saved = m_session.workspace().settings.changeContext(
        context, [](ContextSettings &settings) { settings.keepsRecording = true; });
    if (!saved)
        emit failed(fail(saved.error()));
    emit changed();
}

void SettingsActions::changeAnalysis(const std::function<void(ContextSettings &)> &edit)
{
    const Result<void> saved = m_session.workspace().settings.changeContext(m_session.label().name, edit);
    if (saved)
        m_session.applySettings();
    else
        emit failed(fail(saved.error()));
}

void SettingsActions::snooze(const QStringList &findings, Duration length)
{
    changeAnalysis([&, now = m_session.now()](ContextSettings &settings) {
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
