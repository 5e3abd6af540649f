#pragma once

#include "models/analysis/analysis.h"

#include <QColor>
#include <QFont>
#include <QIcon>

namespace batchscope {

enum class Tone { Neutral, Good, Warning, Fault };

/// What has become of some GPUs, or of some quota.
enum class Use { Held, Busy, Idle, Free, Unavailable, Borrowed, Lent, Unused };

/// Every colour that Batchscope draws with. State colours differ in lightness as well as hue, for
/// colour-blind eyes; orange and red are kept for waste and faults.
struct Theme {
    bool isDark = false;
    QColor window;
    QColor card;
    QColor border;
    QColor track; ///< What a bar or tile is drawn on.
    QColor text;
    QColor muted;
    QColor accent;
    QColor good;
    QColor warning;
    QColor fault;
    QColor scaleLow;
    QColor scaleHigh;

    static const Theme &light();
    static const Theme &dark();
    /// Returns the light or the dark theme, whichever is closer to the application's palette.
    static const Theme &current();

    QColor colour(Tone tone) const;
    QColor colour(Use use) const;
    QColor colour(JobState state) const;
    QColor colour(SourceState state) const;
    QColor colour(NodeLoad load) const;
    QColor colour(Health health) const;
    QColor colour(Blame blame) const;
    /// The colour that the operator chose for the context, or else grey.
    QColor colour(const ContextLabel &context) const;
    QColor frameworkColour(const QString &name) const;
    /// One of the `nameColours` colours for teams, pools and other names. The first ones differ most.
    QColor nameColour(int index) const;
    static constexpr int nameHues = 14;
    static constexpr int nameColours = 3 * nameHues;
    /// Returns the colour at `fraction`, from 0 to 1, of the scale from `scaleLow` to `scaleHigh`.
    QColor scale(double fraction) const;

    /// Sets the application's style, palette and font.
    void apply() const;
};

Tone toneOf(Health health);

/// Blends two colours. An `amount` of 0 gives `from`, and 1 gives `to`.
QColor mix(const QColor &from, const QColor &to, double amount);

/// Near-black or white, whichever reads better on `fill`.
QColor readableOn(const QColor &fill);

/// Figures are laid out for text of this many pixels, and scaled as a whole.
constexpr int figureTextPixels = 13;
QFont figureFont(int pixels = figureTextPixels, QFont::Weight weight = QFont::Normal);

QIcon applicationIcon();

} // namespace batchscope
