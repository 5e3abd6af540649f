#include "app/chartexport.h"

#include "models/support/format.h"
#include "widgets/charts/figures/imageexport.h"
#include "widgets/charts/figures/overviewfigure.h"
#include "widgets/kit/controls.h"
#include "widgets/kit/saving.h"

#include <QFileDialog>
#include <QPushButton>

namespace batchscope {
namespace {

std::vector<Chart> chartsOfOneContext()
{
    std::vector<Chart> charts = allCharts();
    std::erase_if(charts, [](const Chart &chart) { return chart.subject == Chart::Subject::Fleet; });
    return charts;
}

QString pathOf(const Chart &chart, const QString &folder)
{
    return folder + u'/' + chart.id + u".png"_s;
}

} // namespace

ChartExport::ChartExport(Session &session, const Timeline &timeline, ReadUsage readUsage, QWidget *window)
    : m_session(session), m_timeline(timeline), m_readUsage(std::move(readUsage)), m_window(window)
{
    connect(&m_loading, &QFutureWatcherBase::finished, this, &ChartExport::writeLoaded);
}

void ChartExport::saveOverview()
{
    if (const AnalysisPtr &analysis = m_session.analysis())
        offerToSave(m_window, u"overview.png"_s,
                    captureFigure(OverviewFigure(*analysis), Theme::current(), u"png"_s),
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
    for (const Chart &chart : chartsOfOneContext()) {
        if (QFile::exists(pathOf(chart, folder)))
            existing.append(QFileInfo(pathOf(chart, folder)).fileName());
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
    m_left = chartsOfOneContext();
    step();
}

QFuture<UsagePtr> ChartExport::usage(UsageGrouping by)
{
    return m_readUsage({.period = *parsePeriod(u"7d"_s, {}, m_analysis->at),
                        .by = by,
                        .teamLabel = m_session.workspace().settings.preferences().teamLabel,
                        .namespaces = m_analysis->settings.namespaces});
}

void ChartExport::step()
{
    if (m_left.empty())
        finish(tr("Saved %1 into %2.").arg(countOf(m_saved, "chart", "charts"), m_folder));
    else
        m_loading.setFuture(m_left.back().load(*this));
}

void ChartExport::writeLoaded()
{
    if (m_loading.isCanceled() || m_session.label().name != m_analysis->context.name) {
        finish(fail(tr("The context was closed after %1.")
                        .arg(countOf(m_saved, "chart was saved", "charts were saved"))));
        return;
    }
    const auto goOn = [this](const Result<QString> &saved) {
        if (!saved) {
            finish(saved);
            return;
        }
        ++m_saved;
        m_left.pop_back();
        step();
    };
    saveInBackground(this, pathOf(m_left.back(), m_folder),
                     captureFigure(*m_loading.result(), Theme::current(), u"png"_s), goOn);
}

void ChartExport::finish(const Result<QString> &outcome)
{
    m_left.clear();
    m_analysis.reset();
    emit finished(outcome);
}

} // namespace batchscope
