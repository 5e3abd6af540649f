#include "app/commands/chartfiles.h"

#include "app/commands/chartdata.h"
#include "app/commands/console.h"
#include "models/support/files.h"
#include "models/support/format.h"
#include "widgets/charts/figures/imageexport.h"

#include <QDir>
#include <QImageReader>

namespace batchscope {

namespace {

QString nameOf(const std::vector<KnownContext> &contexts)
{
    std::vector<ContextLabel> labels;
    labels.reserve(contexts.size());
    for (const KnownContext &context : contexts)
        labels.push_back({context.name});
    return labelOfAll(labels).name;
}

/// Whether the file is a PNG that Batchscope did not write. Every release has given its pictures a title.
bool isAnothersPicture(const QString &path)
{
    return path.endsWith(u".png") && QImageReader(path, "png").text(u"Title"_s).isEmpty();
}

/// One run of `export` into folders.
class FolderExport
{
public:
    explicit FolderExport(const ChartOutput &output) : m_output(output) {}

    /// `figures` has an entry for each of the batch's charts. An entry is null if the chart's data could not
    /// be read.
    void write(const ChartBatch &batch, const std::vector<FigurePtr> &figures, bool isOfPast)
    {
        for (size_t i = 0; i < figures.size(); ++i) {
            const QString path = batch.folder + u'/' + batch.charts[i].id + u'.' + m_output.format;
            const QString owner = figures[i] ? figures[i]->scope().context.name : nameOf(batch.contexts);
            const bool isEmpty = figures[i] && m_output.isPicture() && isBlank(*figures[i]);
            m_blank += isEmpty ? 1 : 0;
            m_lacksAny |= !figures[i] && !(isOfPast && batch.charts[i].showsPresent);
            if (!figures[i] || isEmpty || !write(*figures[i], path, owner))
                m_unwritten.append({path, owner});
        }
    }

    ExitStatus finish(bool isStrict)
    {
        if (m_blank > 0)
            warn(tr("Left out %1 with nothing to show.").arg(countOf(m_blank, "chart", "charts")));
        const bool isClean = m_written > 0 && removeEarlierCharts();
        if (m_setAside > 0)
            warn(tr("Renamed %1 of another context, to have that context and the date in the name.")
                     .arg(countOf(m_setAside, "earlier picture", "earlier pictures")));
        return !isClean || m_hasFailed || (isStrict && m_lacksAny) ? ExitStatus::Failed : ExitStatus::Done;
    }

private:
    bool write(const Figure &figure, const QString &path, const QString &owner)
    {
        const QString folder = QFileInfo(path).path();
        const Result<void> saved =
            !QDir().mkpath(folder)
                ? fail(tr("Cannot make the folder %1.").arg(folder))
                : setAsideUnlessOf(owner, path).and_then([&] { return m_output.write(figure, path); });
        m_written += saved ? 1 : 0;
        // Warn only of the first failure, because one cause, such as a full disk, usually fails every file.
        if (!saved && !std::exchange(m_hasFailed, true))
            warn(saved.error().message);
        return saved.has_value();
    }

    /// If the picture at `path` is of another context, renames it so that it is not overwritten.
    Result<void> setAsideUnlessOf(const QString &context, const QString &path)
    {
        const std::optional<Scope> theirs = scopeOfPicture(path);
        if (!theirs || theirs->context.name == context.simplified())
            return {};
        const QFileInfo file(path);
        QString id = file.completeBaseName();
        while (file.dir().exists(pictureNameOf(*theirs, id, m_output.format)))
            id += u'_';
        if (QFile picture(path);
            !picture.rename(file.dir().filePath(pictureNameOf(*theirs, id, m_output.format))))
            return fail(
                tr("%1 is of another context, and cannot be renamed: %2.").arg(path, picture.errorString()));
        ++m_setAside;
        return {};
    }

    /// Removes the old file of each chart that this run did not write, because it would pass for new. Returns
    /// whether every removal succeeded.
    bool removeEarlierCharts()
    {
        qsizetype removed = 0;
        bool isClean = true;
        for (const auto &[path, context] : std::as_const(m_unwritten)) {
            const bool mayGo = setAsideUnlessOf(context, path).has_value();
            if (!QFileInfo(path).isFile() || isAnothersPicture(path))
                continue;
            if (QFile file(path); mayGo && file.remove()) {
                ++removed;
            } else {
                warn(tr("%1 is from an earlier run, and cannot be removed: %2.")
                         .arg(path, file.errorString()));
                isClean = false;
            }
        }
        if (removed > 0)
            warn(tr("Removed %1 of an earlier run that could not be drawn again.")
                     .arg(countOf(removed, "chart", "charts")));
        return isClean;
    }

    const ChartOutput &m_output;
    /// The path and context of each chart that this run did not write.
    QList<std::pair<QString, QString>> m_unwritten;
    qint64 m_written = 0;
    qint64 m_blank = 0;
    qint64 m_setAside = 0;
    bool m_lacksAny = false;
    bool m_hasFailed = false;
};

} // namespace

Result<void> ChartOutput::write(const Figure &figure, const QString &file) const
{
    const Encode encode = captureFigure(figure, *theme, format, size);
    return replaceFile(file, encode());
}

ExitStatus writeFolders(const std::vector<ChartBatch> &batches, const ChartOutput &output,
                        const Invocation &invocation, const Workspace &workspace)
{
    FolderExport folders(output);
    for (const ChartBatch &batch : batches)
        folders.write(batch, loadFigures(batch.charts, batch.contexts, invocation, workspace),
                      endsInThePast(invocation));
    return folders.finish(invocation.strict);
}

} // namespace batchscope
