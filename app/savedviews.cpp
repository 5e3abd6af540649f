#include "app/savedviews.h"

#include "models/support/text.h"
#include "widgets/kit/controls.h"

#include <QInputDialog>
#include <QMenu>

namespace batchscope {

namespace {

std::optional<ReasonCode> reasonWithKey(const QString &key)
{
    for (size_t code = 0; code < reasonCodes; ++code) {
        if (keyOf(ReasonCode(code)) == key)
            return ReasonCode(code);
    }
    return std::nullopt;
}

} // namespace

SavedViews::SavedViews(const Session &session, Navigation &navigation, SettingsActions &settings,
                       QWidget *window)
    : m_session(session),
      m_navigation(navigation),
      m_settings(settings),
      m_window(window),
      m_menu(new QMenu(tr("&Views"), window))
{
    m_menu->setObjectName(u"savedViews"_s);
    connect(m_menu, &QMenu::aboutToShow, this, &SavedViews::fillMenu);
    // The connection is queued, because refilling deletes the menu's actions, and one of them may have made
    // the change.
    connect(&settings, &SettingsActions::changed, this, &SavedViews::fillMenu, Qt::QueuedConnection);
    fillMenu();
}

void SavedViews::fillMenu()
{
    m_menu->clear();
    qDeleteAll(m_menu->findChildren<QMenu *>());
    const QList<SavedView> views = m_session.workspace().settings.preferences().views;
    const auto titleOf = [](const SavedView &view) { return asButtonText(plainLine(view.name, 80)); };
    for (const SavedView &view : views)
        m_menu->addAction(titleOf(view), this, [this, view] { open(view); });
    m_menu->addSeparator();
    m_menu->addAction(tr("&Save this view…"), Qt::CTRL | Qt::Key_D, this, &SavedViews::askForName);

    QMenu *deletion = m_menu->addMenu(tr("&Delete a view"));
    deletion->setEnabled(!views.isEmpty());
    for (const SavedView &view : views)
        deletion->addAction(titleOf(view), this, [this, view] {
            m_settings.changePreferences([&view](Preferences &all) { all.views.removeOne(view); });
        });
}

void SavedViews::askForName()
{
    auto *dialog = new QInputDialog(m_window);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setWindowTitle(tr("Save this view"));
    dialog->setLabelText(tr("A name for this page with its filters. A view of the same name is replaced."));
    dialog->setOkButtonText(tr("Save"));
    dialog->setTextValue(
        QString(m_navigation.currentPage().title() + u' ' + m_navigation.currentPage().place().text)
            .trimmed());
    connect(dialog, &QInputDialog::textValueSelected, this, &SavedViews::save);
    dialog->open();
}

void SavedViews::save(const QString &name)
{
    const Page &page = m_navigation.currentPage();
    const Drilldown place = page.place();
    const SavedView view{name.trimmed().isEmpty() ? page.title() : name.trimmed(),
                         pageKeys().at(int(place.page)),
                         place.text,
                         place.framework,
                         place.state ? keyOf(*place.state) : QString(),
                         place.reason ? keyOf(*place.reason) : QString(),
                         m_session.namespaceFilter(),
                         place.showsDeleted,
                         place.by,
                         place.since,
                         place.until};
    m_settings.changePreferences([&view](Preferences &all) {
        const auto same = std::ranges::find(all.views, view.name, &SavedView::name);
        if (same == all.views.end())
            all.views.append(view);
        else
            *same = view;
    });
}

void SavedViews::open(const SavedView &view)
{
    const qsizetype page = pageKeys().indexOf(view.page);
    m_navigation.follow({.page = page < 0 ? Drilldown::Page::Jobs : Drilldown::Page(page),
                         .framework = view.framework,
                         .state = jobStateFromKey(view.state),
                         .text = view.filter,
                         .reason = reasonWithKey(view.reason),
                         .showsDeleted = view.showsDeleted,
                         .by = view.by,
                         .since = view.since,
                         .until = view.until},
                        view.namespaces);
}

} // namespace batchscope
