#include "models/session/unseenrecording.h"

#include "models/support/format.h"

#include <ranges>

namespace batchscope {

UnseenRecording::UnseenRecording(Session &window, qsizetype mostObjects)
    : m_window(window), m_mostObjects(mostObjects)
{
    m_reviewSoon.setSingleShot(true);
    m_reviewSoon.callOnTimeout(this, &UnseenRecording::review);
    m_nextReview.setSingleShot(true);
    m_nextReview.callOnTimeout(this, &UnseenRecording::review);

    window.setFindFollower([this](const QString &context) {
        return has(context) ? m_members.at(context).session.get() : nullptr;
    });
    connect(&window, &Session::leaving, this, &UnseenRecording::keepIfChosen);
    // Queued, because the window takes a context over only after it has emitted this signal.
    connect(&window, &Session::contextChanged, this, &UnseenRecording::followChoice, Qt::QueuedConnection);
    connect(&window, &Session::directoryChanged, this, [this] {
        followChoice();
        for (const Member &member : m_members | std::views::values) {
            if (member.session)
                member.session->adoptDirectory(m_window.directory());
        }
    });
    QMetaObject::invokeMethod(this, &UnseenRecording::followChoice, Qt::QueuedConnection);
}

UnseenRecording::~UnseenRecording()
{
    m_window.setFindFollower({});
    // The sessions write their last records side by side. Each becomes a child, so that it is waited for.
    for (Member &member : m_members | std::views::values)
        retire(member);
}

void UnseenRecording::keepIfChosen()
{
    const ContextLabel label = m_window.label();
    if (!m_window.workspace().settingsOf(label.name).keepsRecording) {
        if (m_window.link().lastContact && m_window.directory().find(label.name))
            emit stopped(label);
        return;
    }
    Member &member = m_members[label.name];
    retire(member);
    start(member);
    if (!member.session->takeOver(m_window))
        retire(member);
}

void UnseenRecording::start(Member &member)
{
    member = {.session = Session::unseenBeside(m_window), .turn = QDeadlineTimer(30s)};
    for (const auto signal : {&Session::analysisChanged, &Session::linkChanged})
        connect(member.session.get(), signal, &m_reviewSoon, qOverload<>(&QTimer::start));
}

void UnseenRecording::retire(Member &member)
{
    Session *session = member.session.release();
    if (!session)
        return;
    session->setParent(this);
    ++m_ending;
    connect(
        session, &Session::ended, this,
        [this, session] {
            session->deleteLater();
            --m_ending;
            m_reviewSoon.start();
        },
        Qt::SingleShotConnection);
    session->end();
}

void UnseenRecording::followChoice()
{
    const auto isWanted = [this](const KnownContext *known) {
        return known && known->name != m_window.label().name &&
               m_window.workspace().settingsOf(known->name).keepsRecording;
    };
    const auto isDropped = [&](const QString &name) {
        const KnownContext *known = m_window.directory().find(name);
        // A file that is half written, or has a typo, does not end a recording that works.
        return known ? !isWanted(known) : m_window.directory().problems.empty();
    };
    for (auto &[name, member] : m_members) {
        // A sign-in command that has changed must not run unasked.
        if (const KnownContext *known = m_window.directory().find(name);
            isDropped(name) || (known && m_window.needsConsent(*known)))
            retire(member);
    }
    const size_t dropped =
        std::erase_if(m_members, [&](const auto &entry) { return isDropped(entry.first); });
    for (const KnownContext &known : m_window.directory().contexts) {
        if (isWanted(&known))
            m_members[known.name].doesNotFit &= dropped == 0;
    }
    review();
}

void UnseenRecording::applySettings()
{
    followChoice();
    for (const Member &member : m_members | std::views::values) {
        if (member.session)
            member.session->applySettings();
    }
}

void UnseenRecording::retry()
{
    for (Member &member : m_members | std::views::values) {
        member.doesNotFit = false;
        if (member.session && member.session->link().isDown())
            member.session->reconnect();
    }
    review();
}

bool UnseenRecording::records(const QString &context) const
{
    return has(context) && std::ranges::count(m_troubles, context, &Trouble::context) == 0;
}

AnalysisPtr UnseenRecording::analysisOf(const QString &context) const
{
    const Session *session = has(context) ? m_members.at(context).session.get() : nullptr;
    return session && m_members.at(context).hasLoaded && !session->link().isDown() ? session->analysis()
                                                                                   : nullptr;
}

void UnseenRecording::enforceLimit()
{
    const auto objectsOf = [](const Member &member) {
        return member.session && member.session->analysis() ? member.session->analysis()->objectCount : 0;
    };
    qsizetype objects = 0;
    for (const Member &member : m_members | std::views::values)
        objects += objectsOf(member);
    while (objects > m_mostObjects) {
        // Retire a context that is still loading first, so that no running recording is ended for it. Among
        // equals, retire the largest.
        Member &member = std::ranges::max_element(m_members, {}, [&](const auto &entry) {
                             return std::pair(objectsOf(entry.second) > 0 && !entry.second.hasLoaded,
                                              objectsOf(entry.second));
                         })->second;
        objects -= objectsOf(member);
        retire(member);
        member.doesNotFit = true;
    }
}

void UnseenRecording::review()
{
    enforceLimit();
    // A first list takes the most memory and time, so few contexts make theirs at once. A session that is
    // ending counts too, since it still has its objects.
    constexpr int mostLoading = 2;
    int loading = m_ending;
    for (Member &member : m_members | std::views::values) {
        const Session *session = member.session.get();
        member.hasLoaded |=
            session && session->analysis() && session->analysis()->isSettled() && !session->link().isDown();
        loading +=
            session && !member.hasLoaded && !session->link().isDown() && !member.turn.hasExpired() ? 1 : 0;
    }

    std::vector<Trouble> troubles;
    for (const KnownContext &known : m_window.directory().contexts) {
        if (!has(known.name) || known.name == m_window.label().name)
            continue;
        Member &member = m_members.at(known.name);
        if (const QString cause = troubleOf(known, member); !cause.isEmpty()) {
            troubles.push_back({known.name, cause});
        } else if (!member.session && loading++ < mostLoading) {
            start(member);
            member.session->open(known.name);
        }
    }
    if (loading > mostLoading)
        m_nextReview.start(5s);
    if (std::exchange(m_troubles, troubles) != troubles)
        emit troublesChanged();
}

QString UnseenRecording::troubleOf(const KnownContext &known, const Member &member) const
{
    if (m_window.needsConsent(known))
        return tr("Signing in runs a command on your computer. Open the context once to allow that.");
    if (member.doesNotFit)
        return tr("The window keeps at most %1 objects of contexts that are not open. Choose fewer, or run "
                  "\"batchscope serve\" for it.")
            .arg(formatCount(qint64(m_mostObjects)));
    if (!member.session)
        return {};
    if (member.session->link().isDown())
        return member.session->link().message;
    const AnalysisPtr &analysis = member.session->analysis();
    return analysis && member.hasLoaded &&
                   analysis->source(sources::history).state == SourceState::Unavailable
               ? analysis->source(sources::history).detail
               : QString();
}

} // namespace batchscope
