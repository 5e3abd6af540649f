#include "app/chartexport.h"

#include "models/support/format.h"
#include "widgets/charts/figures/overviewfigure.h"
#include "widgets/charts/picturestyle.h"
#include "widgets/kit/controls.h"

#include <QFileDialog>
#include <QMessageBox>
#include <QPushButton>

namespace batchscope {

QString ChartExport::Progress::pathOf(const Chart &chart) const
{
    return folder + u'/' + pictureNameOf(scope, chart.id, u"png"_s);
}

ChartExport::ChartExport(Session &session, ChartSource &source, QWidget *window)
    : m_session(session), m_source(source), m_window(window)
{
    connect(&m_loading, &QFutureWatcherBase::finished, this, &ChartExport::writeLoaded);
}

void ChartExport::saveOverview(const HeadlineTrends &trends)
{
    if (const AnalysisPtr analysis = m_source.cluster())
        offerToSaveFigure(m_window, OverviewFigure(*analysis, trends), u"png"_s,
                          std::bind_front(&ChartExport::finished, this));
}

void ChartExport::saveAll()
{
    auto *dialog = new QFileDialog(m_window, tr("Save all charts into"));
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setFileMode(QFileDialog::Directory);
    connect(dialog, &QFileDialog::fileSelected, this, &ChartExport::saveAllInto);
    dialog->open();
}

void ChartExport::saveAllInto(const QString &folder)
{
    if (!m_source.cluster())
        return;
    Progress progress{folder, m_source.cluster()->scope(), allCharts()};
    std::erase_if(progress.left, [](const Chart &chart) { return chart.subject == Chart::Subject::Fleet; });
    std::ranges::move(chartsOfBoards(m_session.workspace().boardsOf(progress.scope.context.name), true),
                      std::back_inserter(progress.left));
    if (progress.scope.isPast)
        std::erase_if(progress.left, std::mem_fn(&Chart::showsPresent));

    QStringList existing;
    for (const Chart &chart : progress.left) {
        if (QFile::exists(progress.pathOf(chart)))
            existing.append(QFileInfo(progress.pathOf(chart)).fileName());
    }
    if (existing.isEmpty()) {
        start(progress);
        return;
    }
    QMessageBox *question = makeQuestion(
        m_window, tr("Replace the earlier charts?"),
        tr("Saving into %1 replaces %2 there: %3.")
            .arg(plainLine(folder), countOf(existing.size(), "file", "files"), shortList(existing)));
    connect(question->addButton(tr("Replace"), QMessageBox::DestructiveRole), &QPushButton::clicked, this,
            [this, progress] { start(progress); });
    question->open();
}

void ChartExport::start(const Progress &progress)
{
    if (!m_progress.left.empty()) {
        emit finished(fail(tr("Charts are still being saved into %1. Try again when that has ended.")
                               .arg(m_progress.folder)));
        return;
    }
    m_progress = progress;
    step();
}

void ChartExport::step()
{
    if (!m_progress.left.empty()) {
        m_loading.setFuture(m_progress.left.back().load(m_source));
        return;
    }
    const QString blanks =
        m_progress.blank > 0
            ? tr(" %1 nothing to show.").arg(countOf(m_progress.blank, "other has", "others have"))
            : QString();
    finish(tr("Saved %1 into %2.").arg(countOf(m_progress.saved, "chart", "charts"), m_progress.folder) +
           blanks);
}

void ChartExport::writeLoaded()
{
    const std::optional<Scope> shown = m_source.scope();
    const Scope &wanted = m_progress.scope;
    if (shown && (shown->isPast != wanted.isPast || (wanted.isPast && shown->at != wanted.at))) {
        finish(fail(tr("The window went to another time after %1.")
                        .arg(countOf(m_progress.saved, "chart was saved", "charts were saved"))));
        return;
    }
    if (m_loading.isCanceled() || m_session.label().name != m_progress.scope.context.name) {
        finish(fail(tr("The context was closed after %1.")
                        .arg(countOf(m_progress.saved, "chart was saved", "charts were saved"))));
        return;
    }
    const FigurePtr figure = m_loading.result();
    const auto goOn = [this](qint64 &count) {
        ++count;
        m_progress.left.pop_back();
        step();
    };
    if (isBlank(*figure)) {
        goOn(m_progress.blank);
        return;
    }
    saveInBackground(this, m_progress.pathOf(m_progress.left.back()),
                     PictureStyle::chosen().capture(*figure, u"png"_s),
                     [this, goOn](const Result<QString> &saved) {
                         if (saved)
                             goOn(m_progress.saved);
                         else
                             finish(saved);
                     });
}

void ChartExport::finish(const Result<QString> &outcome)
{
    m_progress = {};
    emit finished(outcome);
}

} // namespace batchscope
