#pragma once

#include "models/analysis/analysis.h"
#include "models/analysis/portion.h"

#include <QKeySequence>
#include <QWidget>

namespace batchscope {

class FigureCard;

/// One entry of the sidebar. Only the page in front is given each new analysis.
class Page : public QWidget
{
    Q_OBJECT

public:
    virtual Drilldown::Page id() const = 0;
    virtual QString title() const = 0;
    /// Brings the page to the front. It stays the same when pages are added or moved.
    virtual QKeySequence shortcut() const = 0;
    /// The page keeps only the parts that it shows. Null clears all that it knows of a context.
    virtual void setAnalysis(const AnalysisPtr &analysis) = 0;
    virtual void narrowTo(const Drilldown & /*drilldown*/) {}
    /// What `narrowTo` needs to bring the page back as it is now.
    virtual Drilldown place() const { return {id()}; }
    /// The operator's filters and selection stay.
    void dropRows();
    /// Whether it has nothing to show while the open context cannot be read.
    virtual bool needsCluster() const { return true; }

    /// Whether it can show a moment from history. Going to any other page returns to live.
    virtual bool showsPast() const { return false; }
    /// While a context opens, the page shows its last recorded moment until this has loaded. With nothing, it
    /// shows only what is live.
    virtual std::optional<Portion> awaits() const { return std::nullopt; }
    /// Puts the keyboard in its search field, if it has one.
    virtual void find() {}

signals:
    /// What to tell the operator about something that they asked for.
    void outcomeReady(const batchscope::Result<QString> &outcome);
    void pinWanted(const batchscope::Pin &pin);

protected:
    /// Passes the card's outcomes and pins on as the page's own.
    void adopt(const FigureCard &card);
};

inline std::optional<Scope> scopeOf(const AnalysisPtr &analysis)
{
    return analysis ? std::optional(analysis->scope()) : std::nullopt;
}

} // namespace batchscope
