#include "widgets/kit/theme.h"

#include <QApplication>
#include <QCheckBox>
#include <QMenu>
#include <QMenuBar>
#include <QPainter>
#include <QPalette>
#include <QPixmap>
#include <QScrollArea>
#include <QStyle>
#include <QSvgRenderer>
#include <QToolTip>

namespace batchscope {
namespace {

constexpr auto styleSheet = R"(
QFrame[role="card"] { background: @card; border: 1px solid @border; border-radius: 10px; }
QLabel[role="heading"] { font-weight: 600; font-size: @headingSize; }
QLabel[role="title"] { font-weight: 600; font-size: @titleSize; }
QLabel[role="problem"] { color: @fault; }
QLabel[role="muted"] { color: @muted; }
QLabel[role="badge"], QLabel[role="warningBadge"] { border-radius: 9px; padding: 2px 10px; font-weight: 600; }
QLabel[role="badge"] { color: @accent; background: @selection; }
QLabel[role="warningBadge"] { color: @text; background: @warningWash; }

#topBar { background: @card; border-bottom: 1px solid @border; }
#pastBar { background: @past; }
#pastBar QLabel { color: white; }
#pastBar QPushButton { background: transparent; color: white; border-color: rgba(255, 255, 255, 45%); padding: 4px 10px; }
#pastBar QPushButton:hover, #pastBar QPushButton:focus { border-color: white; }
#pastBar #backToLive { background: white; color: @past; font-weight: 600; }
QMenuBar { background: @card; padding: 2px 6px 0; }
QMenuBar::item { padding: 3px 9px; border-radius: 5px; }
QMenuBar::item:selected, QMenu::item:selected { background: @selection; }
QMenu { background: @card; border: 1px solid @border; padding: 5px; }
QMenu::item { padding: 5px 22px 5px 12px; border-radius: 5px; }
QMenu::item:disabled { color: @faint; }
QMenu::separator { height: 1px; background: @border; margin: 5px 6px; }
QCheckBox::indicator { width: 14px; height: 14px; border: 1px solid @faint; border-radius: 5px; background: @card; }
QCheckBox::indicator:checked { border-color: @accent; background: @accent; image: url(:/icons/check.png); }
QCheckBox:focus { color: @accent; outline: none; }
#sidebar { background: @card; border: none; border-right: 1px solid @border; padding: 10px 8px; outline: none; }
#sidebar::item { padding: 0 10px; margin-bottom: 1px; border-radius: 7px; color: @text; }
#sidebar::item:disabled { padding-top: 9px; background: none; color: @muted; }
#sidebar::item:hover { background: @track; }
#sidebar::item:selected { background: @selection; color: @accent; }
#sidebar::item:selected:focus { border-left: 3px solid @accent; padding-left: 7px; }

QFrame[role="banner"] { margin-bottom: 12px; border-radius: 8px; background: @selection; }
QFrame[role="banner"][alarming="true"] { background: @warningWash; }
#standInBanner { background: @past; }
#standInBanner QLabel { color: white; }

QPushButton, QComboBox, QLineEdit, QSpinBox, QPlainTextEdit { background: @card; border: 1px solid @border; border-radius: 7px; padding: 6px 12px; outline: none; }
QDialogButtonBox { dialogbuttonbox-buttons-have-icons: 0; }
QPushButton:hover, QComboBox:hover { border-color: @muted; }
QPushButton:focus, QComboBox:focus, QLineEdit:focus, QSpinBox:focus, QPlainTextEdit:focus { border-color: @accent; }
QPushButton:disabled { color: @faint; }
QPushButton[role="primary"] { background: @accent; border-color: @accent; color: @card; font-weight: 600; }
QPushButton[role="primary"]:focus { border-color: @text; }
QComboBox, #contextButton { padding-right: 28px; text-align: left; }
QComboBox { combobox-popup: 0; }
QComboBox[role="compact"] { padding: 1px 22px 1px 7px; }
QComboBox QLineEdit { border: none; padding: 0; }
QComboBox::drop-down { border: none; width: 26px; }
QComboBox::down-arrow { image: url(:/icons/chevron.png); width: 16px; height: 16px; }
QComboBox QAbstractItemView { border: 1px solid @border; outline: none; }
QComboBox QAbstractItemView::item { padding: 4px 9px; background: @card; }
QComboBox QAbstractItemView::item:selected { background: @selection; color: @text; }
#contextButton { font-weight: 600; image: url(:/icons/chevron.png); image-position: right; padding-right: 4px; }
#searchButton { color: @muted; text-align: left; }
QToolButton { border: 1px solid @border; border-radius: 6px; padding: 3px 7px; color: @text; background: @card; }
QToolButton[role="segment"] { border-color: transparent; background: none; color: @muted; }
QToolButton[role="arrow"] { padding: 5px 6px; }
QToolButton[role="link"] { padding: 0; border-color: transparent; color: @accent; }
QToolButton[role="link"]:focus { border-color: @accent; }
QToolButton:disabled { color: @faint; }
QSplitter::handle { background: none; }
QSplitter::handle:hover { background: @selection; }
QToolButton:hover, QToolButton[role="segment"]:hover { background: @track; color: @text; }
QToolButton:focus, QToolButton[role="segment"]:focus { border-color: @accent; }
QToolButton:checked, QToolButton[role="segment"]:checked { background: @selection; color: @accent; }
QToolButton::menu-indicator { image: none; }

QTableView, QListView[role="rows"] { border: none; background: @card; outline: none; }
QHeaderView { background: @card; }
QListView[role="contents"] { border: none; background: none; outline: none; }
QListView[role="contents"]::item { padding: 0 8px; border-radius: 6px; }
QListView[role="contents"]::item:selected { background: @selection; color: @accent; }
QListView[role="contents"]::item:disabled { color: @muted; }
QTextBrowser#manualPage { border: none; background: @card; }
QScrollArea[role="inCard"], QScrollArea[role="inCard"] > QWidget > QWidget { background: @card; }
QScrollBar { background: transparent; border: none; }
QScrollBar:vertical { width: 10px; }
QScrollBar:horizontal { height: 10px; }
QScrollBar::handle { background: @faint; border-radius: 3px; margin: 2px; min-height: 24px; min-width: 24px; }
QScrollBar::add-line, QScrollBar::sub-line { width: 0; height: 0; }
QScrollBar::add-page, QScrollBar::sub-page { background: none; }
QToolTip { background: @card; color: @text; border: 1px solid @border; padding: 6px; }
)"_L1;

/// Prefers the Inter family, and turns shaping off, because shaping would let the font draw "8x22b" as
/// "8×22b". Scripts that need shaping still get it.
QFont withOurFamily(QFont font)
{
    QStringList families = QStringList{u"Inter"_s} + QApplication::font().families();
    families.removeDuplicates();
    font.setFamilies(families);
    font.setStyleStrategy(QFont::PreferNoShaping);
    return font;
}

} // namespace

const Theme &Theme::light()
{
    static const Theme theme{false,    0xf4f5f8, 0xffffff, 0xe1e4ea, 0xeef0f4, 0x1b2130, 0x606a7c,
                             0x1c66c9, 0x0b8a68, 0xe08a00, 0xcc4b14, 0xdcebfb, 0x124c9c};
    return theme;
}

const Theme &Theme::dark()
{
    static const Theme theme{true,     0x11141a, 0x1a1e27, 0x2b313e, 0x252a36, 0xe7eaf0, 0x98a2b5,
                             0x62a6f7, 0x3dbd98, 0xf0a92e, 0xf0703c, 0x1f3049, 0x7dbbff};
    return theme;
}

const Theme &Theme::current()
{
    const QPalette palette = QApplication::palette();
    return palette.window().color().lightness() < palette.windowText().color().lightness() ? dark() : light();
}

QColor Theme::colour(Tone tone) const
{
    return std::array{muted, good, warning, fault}.at(size_t(tone));
}

QColor Theme::colour(JobState state) const
{
    switch (state) {
    case JobState::Running:
        return isDark ? 0x3f8ceb : 0x1c66c9;
    case JobState::Pending:
        return isDark ? 0xa3d3f7 : 0x84c1f0;
    case JobState::Queued:
        return isDark ? 0xc987bb : 0xb765a3;
    case JobState::Suspended:
        return isDark ? 0x69738a : 0x5d6779;
    case JobState::Restarting:
        return warning;
    case JobState::Succeeded:
        return isDark ? 0x2c7f69 : 0x9ad8c0;
    case JobState::Failed:
        return fault;
    case JobState::Unknown:
        break;
    }
    return mix(card, muted, 0.35);
}

QColor Theme::colour(SourceState state) const
{
    switch (state) {
    case SourceState::Ok:
        return good;
    case SourceState::Loading:
        return accent;
    case SourceState::Absent:
        return mix(card, muted, 0.4);
    case SourceState::Partial:
    case SourceState::Stale:
        return warning;
    default:
        return fault;
    }
}

QColor Theme::colour(NodeLoad load) const
{
    return load == NodeLoad::Hot ? warning : scale(load == NodeLoad::Cold ? 0.2 : 0.7);
}

QColor Theme::colour(Health health) const
{
    // Most nodes are healthy, and must not outshine the few that are not.
    return std::array{mix(card, good, 0.3), mix(card, muted, 0.35), warning, fault}.at(size_t(health));
}

QColor Theme::colour(Blame blame) const
{
    return std::array{colour(JobState::Running), fault, mix(card, muted, 0.5)}.at(size_t(blame));
}

QColor Theme::colour(const ContextLabel &context) const
{
    const QColor chosen(context.colour);
    return chosen.isValid() ? chosen : mix(card, muted, 0.4);
}

QColor Theme::colour(Use use) const
{
    const QColor violet = isDark ? 0xa99be0 : 0x7a66cc;
    return std::array{colour(JobState::Running),
                      QColor(isDark ? 0x4cc3da : 0x1593ab),
                      warning,
                      good,
                      muted,
                      violet,
                      mix(card, violet, 0.4),
                      mix(card, muted, 0.2)}
        .at(size_t(use));
}

QColor Theme::nameColour(int index) const
{
    static const std::array<QColor, nameHues> hues{0x84c1f0, 0x1c66c9, 0xb765a3, 0x9a9a3a, 0x7ac2a8,
                                                   0x8c6b4f, 0xe3a9c9, 0x4a3a9e, 0x0b8a68, 0x35b0c7,
                                                   0xd9c46a, 0xa99be0, 0x7a2a5c, 0x2c5560};
    const QColor &hue = hues.at(size_t(index % nameHues));
    // When the hues run out, they repeat in other shades: dark hues get lighter, and light hues get darker.
    const QColor shaded =
        mix(hue, hue.lightness() < 128 ? Qt::white : Qt::black, 0.27 * (index / nameHues % 3));
    return mix(shaded, Qt::white, isDark ? 0.18 : 0);
}

QColor Theme::frameworkColour(const QString &name) const
{
    const auto frameworks = Catalogue::builtIn().frameworks();
    const auto framework = std::ranges::find(frameworks, name, &Framework::name);
    if (framework == frameworks.end())
        return nameColour(nameHues + qChecksum(name.toUtf8()) % nameHues);
    // The commonest kinds get the colours that are furthest apart.
    constexpr std::array places{0, 1, 2, 3, 11, 12, 13, 7, 5, 8, 4, 9, 10, 6};
    const size_t index = (*framework).index;
    return index == 0 ? mix(0x5d6779, Qt::white, isDark ? 0.18 : 0)
                      : nameColour(places.at((index - 1) % places.size()) +
                                   (index > places.size() ? 2 * nameHues : 0));
}

QColor Theme::scale(double fraction) const
{
    return mix(scaleLow, scaleHigh, std::clamp(fraction, 0.0, 1.0));
}

void Theme::apply() const
{
    const QColor selection = mix(card, accent, isDark ? 0.2 : 0.11);
    const QColor faint = mix(card, muted, 0.45);
    QPalette palette(card, window);
    for (const auto &[role, colour] :
         std::initializer_list<std::pair<QPalette::ColorRole, QColor>>{{QPalette::Base, card},
                                                                       {QPalette::AlternateBase, window},
                                                                       {QPalette::WindowText, text},
                                                                       {QPalette::Text, text},
                                                                       {QPalette::ButtonText, text},
                                                                       {QPalette::PlaceholderText, muted},
                                                                       {QPalette::Highlight, selection},
                                                                       {QPalette::HighlightedText, text},
                                                                       {QPalette::Link, accent}})
        palette.setColor(role, colour);
    palette.setColor(QPalette::Disabled, QPalette::Text, faint);

    QFont font = withOurFamily(QApplication::font());
    font.setPointSizeF(std::max(font.pointSizeF(), 9.75));

    QString sheet = styleSheet;
    for (const auto &[name, value] : std::initializer_list<std::pair<QString, QString>>{
             {u"@card"_s, card.name()},
             {u"@border"_s, border.name()},
             {u"@track"_s, track.name()},
             {u"@text"_s, text.name()},
             {u"@muted"_s, muted.name()},
             {u"@fault"_s, fault.name()},
             {u"@faint"_s, faint.name()},
             {u"@accent"_s, accent.name()},
             {u"@selection"_s, selection.name()},
             // This colour is reserved for the past. White text is readable on it in both themes.
             {u"@past"_s, u"#5b3fb5"_s},
             {u"@warningWash"_s, mix(card, warning, 0.2).name()},
             {u"@titleSize"_s, u"%1pt"_s.arg(font.pointSizeF() * 1.8)},
             {u"@headingSize"_s, u"%1pt"_s.arg(font.pointSizeF() * 1.12)}})
        sheet.replace(name, value);

    QApplication::setStyle(u"Fusion"_s);
    QApplication::setPalette(palette);
    QApplication::setFont(font);
    QToolTip::setFont(font);
    qApp->setStyleSheet(sheet);
}

QColor mix(const QColor &from, const QColor &to, double amount)
{
    const auto channel = [amount](int start, int end) { return qRound(start + (end - start) * amount); };
    return {channel(from.red(), to.red()), channel(from.green(), to.green()),
            channel(from.blue(), to.blue())};
}

QColor readableOn(const QColor &fill)
{
    const double brightness = 0.299 * fill.red() + 0.587 * fill.green() + 0.114 * fill.blue();
    return brightness > 142 ? Theme::light().text : Theme::light().card;
}

QFont figureFont(int pixels, QFont::Weight weight)
{
    QFont font = withOurFamily({});
    font.setPixelSize(pixels);
    font.setWeight(weight);
    // Hint only vertically, because hinted widths would be wrong once the figure is scaled.
    font.setHintingPreference(QFont::PreferVerticalHinting);
    return font;
}

QIcon applicationIcon()
{
    // Drawn here, since Qt's SVG icon plugin may not be installed.
    QPixmap pixmap(256, 256);
    pixmap.fill(Qt::transparent);
    QPainter painter(&pixmap);
    QSvgRenderer(u":/icons/batchscope.svg"_s).render(&painter);
    return {pixmap};
}

Tone toneOf(Health health)
{
    return std::array{Tone::Good, Tone::Neutral, Tone::Warning, Tone::Fault}.at(size_t(health));
}

} // namespace batchscope
