#include "app/chartexport.h"

#include "models/support/format.h"
#include "widgets/charts/figures/fleetfigures.h"
#include "widgets/charts/figures/imageexport.h"
#include "widgets/charts/figures/overviewfigure.h"
#include "widgets/charts/figures/rebalancefigure.h"
#include "widgets/charts/figures/timefigure.h"
#include "widgets/charts/figures/usagefigure.h"
#include "widgets/kit/controls.h"
#include "widgets/kit/saving.h"

#include <QFileDialog>
#include <QFutureWatcher>
#include <QPushButton>

namespace batchscope {
namespace {

std::vector<std::unique_ptr<Figure>> figuresOfOneContext()
{
    std::vector<std::unique_ptr<Figure>> figures = allFigures();
    std::erase_if(figures, [](const auto &figure) { return dynamic_cast<FleetFigure *>(figure.get()); });
    return figures;
}

QString pathOf(const Figure &figure, const QString &folder)
{
    return folder + u'/' + figure.id() + u".png"_s;
}

} // namespace

ChartExport::ChartExport(Session &session, const Timeline &timeline, ReadUsage readUsage, QWidget *window)
    : m_session(session), m_timeline(timeline), m_readUsage(std::move(readUsage)), m_window(window)
{
}

void ChartExport::saveOverview()
{
    if (const AnalysisPtr &analysis = m_session.analysis())
        offerToSave(m_window, u"overview.png"_s,
                    captureFigure(OverviewFigure(), *analysis, Theme::current(), u"png"_s),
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
    QStringList existing;
    for (const auto &figure : figuresOfOneContext()) {
        if (QFile::exists(pathOf(*figure, folder)))
            existing.append(QFileInfo(pathOf(*figure, folder)).fileName());
    }
    if (existing.isEmpty()) {
        start(folder);
        return;
    }
    QMessageBox *question = makeQuestion(
        m_window, tr("Replace the earlier charts?"),
        tr("Saving into %1 replaces %2 there: %3.")
            .arg(plainLine(folder), countOf(existing.size(), "file", "files"), shortList(existing)));
    connect(question->addButton(tr("Replace"), QMessageBox::DestructiveRole), &QPushButton::clicked, this,
            [this, folder] { start(folder); });
    question->open();
}

void ChartExport::start(const QString &folder)
{
    if (!m_left.empty() || !m_session.analysis())
        return;
    m_folder = folder;
    m_analysis = m_session.analysis();
    m_saved = 0;
    m_left = figuresOfOneContext();
    step();
}

template <typename Answer, typename Use>
void ChartExport::await(const QFuture<Answer> &future, Use use)
{
    auto *watcher = new QFutureWatcher<Answer>(this);
    connect(watcher, &QFutureWatcherBase::finished, this, [this, watcher, use] {
        watcher->deleteLater();
        if (!watcher->isCanceled() && m_session.label().name == m_analysis->context.name) {
            use(watcher->result());
            return;
        }
        m_left.clear();
        emit finished(fail(tr("The context was closed after %1.")
                               .arg(countOf(m_saved, "chart was saved", "charts were saved"))));
    });
    watcher->setFuture(future);
}

void ChartExport::step()
{
    if (m_left.empty()) {
        m_analysis.reset();
        emit finished(tr("Saved %1 into %2.").arg(countOf(m_saved, "chart", "charts"), m_folder));
    } else if (auto *overTime = dynamic_cast<TimeFigure *>(m_left.back().get())) {
        await(m_timeline.fetch(overTime->queryFor(m_analysis->settings.namespaces)),
              [this, overTime](const SeriesSet &set) {
                  overTime->setData(set);
                  write(*m_analysis);
              });
    } else if (auto *rebalance = dynamic_cast<RebalanceFigure *>(m_left.back().get())) {
        await(m_session.previewRebalance(), [this, rebalance](const Rebalance &preview) {
            rebalance->setPreview(preview);
            write(*m_analysis);
        });
    } else if (const auto *usage = dynamic_cast<UsageFigure *>(m_left.back().get())) {
        const UsageQuery query{*parsePeriod(u"7d"_s, {}, m_analysis->at), usage->grouping(),
                               m_session.workspace().settings.preferences().teamLabel,
                               m_analysis->settings.namespaces};
        await(m_readUsage(query), [this](const AnalysisPtr &analysis) { write(*analysis); });
    } else {
        write(*m_analysis);
    }
}

void ChartExport::write(const Analysis &analysis)
{
    const Figure &figure = *m_left.back();
    const auto goOn = [this](const Result<QString> &saved) {
        if (!saved) {
            m_left.clear();
            emit finished(saved);
            return;
        }
        ++m_saved;
        m_left.pop_back();
        step();
    };
    saveInBackground(this, pathOf(figure, m_folder),
                     captureFigure(figure, analysis, Theme::current(), u"png"_s), goOn);
}

} // namespace batchscope
