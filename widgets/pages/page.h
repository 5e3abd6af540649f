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
    /// The key that brings the page to the front. It stays the same when pages are added or moved.
    virtual QKeySequence shortcut() const = 0;
    /// Where the manual describes the page, as `manualUrlOf` takes it.
    virtual QString manualSection() const = 0;
    /// Shows the analysis, of which the page keeps only the parts that it needs. Null clears all that the
    /// page knows of a context.
    virtual void setAnalysis(const AnalysisPtr &analysis) = 0;
    virtual void narrowTo(const Drilldown & /*drilldown*/) {}
    /// What `narrowTo` needs to bring the page back as it is now.
    virtual Drilldown place() const { return {id()}; }
    /// Releases the page's rows, but keeps the operator's filters and selection.
    void dropRows();
    /// Whether the placeholder replaces this page while the open context cannot be read.
    virtual bool needsCluster() const { return true; }

    /// Whether the page can show a moment from history. Going to a page that cannot returns the window to
    /// live.
    virtual bool showsPast() const { return false; }
    /// The portion of the cluster that the page needs. While a context opens, the page shows the context's
    /// last recorded moment until that portion has loaded. Empty if the page never shows such a stand-in.
    virtual std::optional<Portion> awaits() const { return std::nullopt; }
    /// Gives the focus to the page's search field, if it has one.
    virtual void find() {}

signals:
    /// What to tell the operator about something that they asked for.
    void outcomeReady(const batchscope::Result<QString> &outcome);
    void pinWanted(const batchscope::Pin &pin);

protected:
    /// The step of `dropRows` that empties the page.
    virtual void clear() { setAnalysis(nullptr); }
    /// Passes the card's outcomes and pins on as the page's own.
    void adopt(const FigureCard &card);
};

inline std::optional<Scope> scopeOf(const AnalysisPtr &analysis)
{
    return analysis ? std::optional(analysis->scope()) : std::nullopt;
}

} // namespace batchscope
