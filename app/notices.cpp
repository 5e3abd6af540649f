#include "app/notices.h"

#include "models/support/format.h"
#include "widgets/kit/banner.h"

#include <QVBoxLayout>

namespace batchscope {

using Urgency = Banner::Urgency;

Notices::Notices(Session &session, KubeconfigActions &files, KeychainActions &keychain,
                 UnseenRecording &unseen)
    : m_session(session),
      m_kubeconfigs(files),
      m_keychain(keychain),
      m_unseen(unseen),
      m_mistakes(session.workspace()),
      m_standIn(new Banner(u"standInBanner"_s)),
      m_stale(new Banner(u"staleBanner"_s)),
      m_files(new Banner(u"filesBanner"_s)),
      m_consent(new Banner(u"consentBanner"_s)),
      m_recording(new Banner(u"recordingBanner"_s)),
      m_offer(new Banner(u"offerBanner"_s)),
      m_outcome(new Banner(u"outcomeBanner"_s))
{
    auto *layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(0);
    for (Banner *banner : {m_standIn, m_stale, m_files, m_consent, m_recording, m_offer, m_outcome})
        layout->addWidget(banner);
    m_outcomeExpiry.setSingleShot(true);
    m_outcomeExpiry.callOnTimeout(m_outcome, &QWidget::hide);

    connect(&session, &Session::directoryChanged, this, &Notices::showFileProblems);
    connect(&session, &Session::accepted, this, &Notices::offerImport);
    connect(&session, &Session::warned, this, [this](const QString &message) { showOutcome(fail(message)); });
    connect(&session, &Session::contextChanged, m_offer, &QWidget::hide);
    connect(&keychain, &KeychainActions::finished, m_offer, &QWidget::hide);
    connect(&keychain, &KeychainActions::finished, this, &Notices::showOutcome);
    connect(&keychain, &KeychainActions::imported, this, [this](const QString &message) {
        m_offer->hide();
        m_outcomeExpiry.stop();
        m_outcome->present(
            Urgency::Informing, message,
            {{tr("Save one for kubectl…"), [this] { m_keychain.saveKubeconfig(); }}, {tr("Dismiss")}});
    });
    connect(&unseen, &UnseenRecording::troublesChanged, this, &Notices::showRecordingTroubles);
    connect(&unseen, &UnseenRecording::stopped, this, &Notices::offerRecording);
    connect(&files, &KubeconfigActions::finished, this, &Notices::showOutcome);
    connect(&m_mistakes, &MistakeWatch::changed, this, &Notices::showFileProblems);
    showFileProblems();
}

void Notices::showStaleness(bool stale)
{
    const LinkStatus &link = m_session.link();
    if (!stale || !link.lastContact) {
        m_stale->hide();
        return;
    }
    std::vector<Banner::Choice> choices;
    if (link.state == LinkState::LoginRequired)
        choices.push_back({tr("Sign in"), [this] { m_session.reconnect(); }});
    const QString reason = link.message.isEmpty() ? tr("Waiting for the server.") : link.message;
    m_stale->present(Urgency::Alarming,
                     tr("This is how things stood at %1. %2").arg(formatTime(*link.lastContact), reason),
                     choices);
}

void Notices::showStandIn(const AnalysisPtr &moment)
{
    if (!moment) {
        m_standIn->hide();
        return;
    }
    m_standIn->present(Urgency::Informing,
                       tr("This is from history, and %1 old. It was recorded at %2. The live cluster takes "
                          "its place as it loads.")
                           .arg(formatAge(std::max(m_session.now() - moment->at, Duration::zero())),
                                formatTime(moment->at)));
}

void Notices::showOutcome(const Result<QString> &outcome)
{
    m_outcome->tell(outcome ? Urgency::Informing : Urgency::Alarming,
                    outcome ? *outcome : outcome.error().message);
    if (outcome)
        m_outcomeExpiry.start(6s);
    else
        m_outcomeExpiry.stop();
}

void Notices::dismissOutcome()
{
    m_outcome->hide();
}

void Notices::showFileProblems()
{
    QStringList messages = m_mistakes.mistakes();
    // Leave out the kubeconfigs' problems if there is no context at all, because the placeholder then shows
    // them.
    const QStringList broken = m_session.directory().brokenOpenedFiles;
    if (!m_session.directory().contexts.empty() || m_session.analysis() || !broken.isEmpty()) {
        for (const Error &problem : m_session.directory().problems)
            messages.append(problem.message);
    }
    constexpr qsizetype shown = 3;
    if (const qsizetype more = messages.size() - shown; more > 1)
        messages = messages.first(shown) + QStringList{tr("\"batchscope doctor\" lists %1 more.").arg(more)};
    std::vector<Banner::Choice> choices{{tr("Dismiss")}};
    // Offer to close a broken kubeconfig here. It has no contexts, so the switcher cannot close it.
    if (!broken.isEmpty())
        choices.insert(choices.begin(), {tr("Close the kubeconfig"),
                                         [this, path = broken.first()] { m_kubeconfigs.close(path); }});
    if (messages.isEmpty())
        m_files->hide();
    else
        m_files->present(Urgency::Alarming, withControlsEscaped(messages.join(u'\n')), choices);
}

void Notices::showUnreadContexts(const std::vector<Context> &contexts)
{
    if (contexts.empty()) {
        m_consent->hide();
        return;
    }
    const auto review = [this, contexts] {
        // Keep the banner, because the operator may cancel the question and leave the contexts unread.
        m_consent->show();
        m_kubeconfigs.allowPlugins(contexts);
    };
    m_consent->present(
        Urgency::Informing,
        tr("%1 left out. Signing in runs a command on your computer, and that needs your consent.")
            .arg(countOf(std::ssize(contexts), "context is", "contexts are")),
        {{tr("Review…"), review}});
}

void Notices::showRecordingTroubles()
{
    const std::vector<UnseenRecording::Trouble> &troubles = m_unseen.troubles();
    if (troubles.empty()) {
        m_recording->hide();
        return;
    }
    QStringList names;
    for (const UnseenRecording::Trouble &trouble : troubles)
        names.append(plainLine(trouble.context, 80));
    const QString text =
        names.size() == 1
            ? tr("%1 is not being recorded. %2").arg(names.first(), plainLine(troubles.front().cause))
            : tr("%1 are not being recorded. For the first: %2")
                  .arg(shortList(names), plainLine(troubles.front().cause));
    const auto retry = [this] {
        m_unseen.retry();
        showRecordingTroubles();
    };
    m_recording->present(Urgency::Alarming, text, {{tr("Try again"), retry}, {tr("Dismiss")}});
}

void Notices::offerRecording(const ContextLabel &context)
{
    // Do not replace a message that waits to be dismissed, because that message matters more.
    if (m_outcome->isVisible() && !m_outcomeExpiry.isActive())
        return;
    m_outcome->present(
        Urgency::Informing,
        tr("This window no longer records %1, since it is not open.").arg(context.shortName()),
        {{tr("Keep recording it"), [this, name = context.name] { emit recordingWanted(name); }},
         {tr("Dismiss")}});
    m_outcomeExpiry.start(20s);
}

void Notices::offerImport()
{
    const KnownContext *open = m_session.directory().find(m_session.label().name);
    // Make no offer for a file that the operator opened in place. They either chose not to import it, or
    // could not.
    if (!open || !open->isWorthImporting() || open->isFromOpenedFile || !checkLasts(*open->inFile))
        return;
    const Settings settings = m_session.workspace().settings;
    if (settings.forContext(open->name).value_or(ContextSettings()).importDeclined)
        return;

    // Offer all of the file's contexts, because the file can be deleted only once they are all stored.
    std::vector<Context> contexts;
    for (const KnownContext &known : m_session.directory().contexts) {
        if (!known.stored && known.sourceFile() == open->sourceFile())
            contexts.push_back(*known.inFile);
    }
    const auto decline = [=, this] {
        for (const Context &context : contexts) {
            const Result<void> saved =
                settings.changeContext(context.name, [](ContextSettings &one) { one.importDeclined = true; });
            if (!saved)
                showOutcome(fail(saved.error()));
        }
    };
    m_offer->present(
        Urgency::Informing,
        tr("%1 holds credentials as plain text. With %2 in the keychain, Batchscope works without that file.")
            .arg(plainLine(open->sourceFile(), 120), contexts.size() == 1
                                                         ? u'"' + plainLine(open->name, 80) + u'"'
                                                         : tr("its %1 contexts").arg(contexts.size())),
        {{tr("Store in keychain"), [this, contexts] { m_keychain.import(contexts); }},
         {tr("No thanks"), decline}});
}

} // namespace batchscope
