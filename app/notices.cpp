#include "app/notices.h"

#include "models/support/format.h"
#include "widgets/banner.h"

#include <QVBoxLayout>

namespace batchscope {

using Urgency = Banner::Urgency;

Notices::Notices(Session &session, KeychainActions &keychain)
    : m_session(session),
      m_keychain(keychain),
      m_stale(new Banner(u"staleBanner"_s)),
      m_files(new Banner(u"filesBanner"_s)),
      m_offer(new Banner(u"offerBanner"_s)),
      m_outcome(new Banner(u"outcomeBanner"_s))
{
    auto *layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(0);
    for (Banner *banner : {m_stale, m_files, m_offer, m_outcome})
        layout->addWidget(banner);
    m_outcomeExpiry.setSingleShot(true);
    m_outcomeExpiry.callOnTimeout(m_outcome, &QWidget::hide);

    connect(&session, &Session::directoryChanged, this, &Notices::showFileProblems);
    connect(&session, &Session::accepted, this, &Notices::offerImport);
    connect(&session, &Session::warned, this, [this](const QString &message) { showOutcome(fail(message)); });
    connect(&session, &Session::contextChanged, m_offer, &QWidget::hide);
    connect(&keychain, &KeychainActions::finished, m_offer, &QWidget::hide);
    connect(&keychain, &KeychainActions::finished, this, &Notices::showOutcome);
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

void Notices::showOutcome(const Result<QString> &outcome)
{
    m_outcome->tell(outcome ? Urgency::Informing : Urgency::Alarming,
                    outcome ? *outcome : outcome.error().message);
    if (outcome)
        m_outcomeExpiry.start(6s);
    else
        m_outcomeExpiry.stop();
}

void Notices::showFileProblems()
{
    QStringList messages;
    for (const Error &problem : m_session.directory().problems)
        messages.append(problem.message);
    // With nothing else to show, the placeholder gives the reason.
    if (messages.isEmpty() || (m_session.directory().contexts.empty() && !m_session.analysis()))
        m_files->hide();
    else
        m_files->tell(Urgency::Alarming, messages.join(u'\n'));
}

void Notices::offerImport()
{
    const KnownContext *known = m_session.directory().find(m_session.label().name);
    if (!known || !known->isWorthImporting())
        return;
    const Context context = *known->inFile;
    const Settings settings = m_session.workspace().settings;
    if (settings.forContext(context.name).value_or(ContextSettings()).importDeclined)
        return;

    const auto decline = [=, this] {
        const Result<void> saved =
            settings.changeContext(context.name, [](ContextSettings &one) { one.importDeclined = true; });
        if (!saved)
            showOutcome(fail(saved.error()));
    };
    m_offer->present(
        Urgency::Informing,
        tr("The credentials of \"%1\" are in a plain-text file. With a copy in the keychain, it works "
           "without that file.")
            .arg(plainLine(context.name, 80)),
        {{tr("Store in keychain"), [this, context] { m_keychain.import({context}); }},
         {tr("No thanks"), decline}});
}

} // namespace batchscope
