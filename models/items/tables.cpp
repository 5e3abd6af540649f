#include "models/items/tables.h"

#include "models/support/format.h"

namespace batchscope {
namespace {

using Kind = Column::Kind;

template <typename Number>
SortKey numberKey(const std::optional<Number> &value)
{
    return value ? SortKey(double(*value)) : SortKey();
}

bool hasAllWords(const RowFilter &filter, std::initializer_list<QStringView> fields)
{
    return std::ranges::all_of(filter.words, [&](const QString &word) {
        return std::ranges::any_of(
            fields, [&](QStringView field) { return field.contains(word, Qt::CaseInsensitive); });
    });
}

/// Builds a Table from functions of one typed row.
template <typename Row>
class TableOf
{
public:
    using Rows = const std::vector<Row> &(*)(const Analysis &);

    template <typename Key, typename Matches>
    TableOf(Rows rows, Key key, Matches matches) : m_rows(rows)
    {
        m_table.rowCount = [rows](const Analysis &analysis) { return rows(analysis).size(); };
        m_table.key = ofRow(key);
        m_table.matches = [rows, matches](const Analysis &analysis, size_t row, const RowFilter &filter) {
            return matches(rows(analysis)[row], filter);
        };
    }

    template <typename MakeCell, typename MakeKey>
    TableOf &column(const QString &title, Kind kind, int width, MakeCell cell, MakeKey sortKey)
    {
        m_table.columns.push_back({title, kind, width, ofRow(cell), ofRow(sortKey)});
        return *this;
    }

    template <typename Get>
    TableOf &text(const QString &title, int width, Get get)
    {
        return column(
            title, Kind::Text, width, [get](const Row &row) { return Cell{plainLine(get(row))}; },
            [get](const Row &row) { return SortKey(QString(get(row))); });
    }

    template <typename Get>
    TableOf &count(const QString &title, Get get)
    {
        return column(
            title, Kind::Number, int(title.size()),
            [get](const Row &row) { return Cell{formatCount(get(row))}; },
            [get](const Row &row) { return numberKey(get(row)); });
    }

    Table done() { return m_table; }

private:
    /// A function may take the analysis after the row, for the time.
    template <typename Function>
    auto ofRow(Function function) const
    {
        return [rows = m_rows, function](const Analysis &analysis, size_t row) {
            if constexpr (std::is_invocable_v<Function, const Row &>)
                return function(rows(analysis)[row]);
            else
                return function(rows(analysis)[row], analysis);
        };
    }

    Rows m_rows;
    Table m_table;
};

constexpr auto everyRow = [](const auto & /*row*/, const RowFilter & /*filter*/) { return true; };

Cell ageCell(std::optional<Timestamp> since, Timestamp now)
{
    return since ? Cell{formatAge(now - *since), {}, formatTime(*since)} : Cell{unknownMark()};
}

bool jobMatches(const JobRow &job, const RowFilter &filter)
{
    const JobRecord &record = *job.record;
    if ((filter.framework && filter.framework != record.framework) ||
        (filter.state && filter.state != job.state))
        return false;
    return filter.words.isEmpty() ||
           hasAllWords(filter, {QString(record.namespaceName + u'/' + record.name), record.framework->name,
                                job.queue, keyOf(job.state)});
}

bool nodeMatches(const NodeRow &node, const RowFilter &filter)
{
    return std::ranges::all_of(filter.words, [&](const QString &word) {
        if (word == u"is:not-ready")
            return node.record->ready == false;
        if (word == u"is:cordoned")
            return node.record->cordoned;
        if (word.startsWith(u"is:"))
            return node.load && keyOf(*node.load) == word.sliced(3);
        return hasAllWords({{word}}, {node.record->name, node.record->pool, node.condition()});
    });
}

void addGauge(TableOf<NodeRow> &table, const QString &name, Gauge NodeRow::*gauge, QString (*format)(double))
{
    const auto text = [format](std::optional<double> amount) {
        return amount ? format(*amount) : unknownMark();
    };
    const auto exact = [=](std::optional<double> amount, const Gauge &whole) {
        return tr("%1 of %2 allocatable").arg(text(amount), text(whole.allocatable));
    };
    table
        .column(
            tr("%1 used").arg(name), Kind::Number, 11,
            [=](const NodeRow &node) {
                const Gauge &one = node.*gauge;
                return Cell{text(one.used), {}, exact(one.used, one)};
            },
            [=](const NodeRow &node) { return numberKey((node.*gauge).used); })
        .column(
            tr("%1 %").arg(name), Kind::Number, int(name.size()) + 2,
            [=](const NodeRow &node) {
                const Gauge &one = node.*gauge;
                return Cell{formatPercent(one.usedPercent()), {}, exact(one.used, one)};
            },
            [=](const NodeRow &node) { return numberKey((node.*gauge).usedPercent()); })
        .column(
            tr("Requested"), Kind::Number, 9,
            [=](const NodeRow &node) {
                const Gauge &one = node.*gauge;
                return Cell{formatPercent(one.requestedPercent()), {}, exact(one.requested, one)};
            },
            [=](const NodeRow &node) { return numberKey((node.*gauge).requestedPercent()); });
}

Cell gpuCell(const NodeRow &node)
{
    const auto text = [](std::optional<double> amount) {
        return amount ? formatDecimal(*amount) : unknownMark();
    };
    if (node.gpu.allocatable == 0 && !(node.gpu.requested > 0))
        return {};
    return {u"%1 / %2"_s.arg(text(node.gpu.requested), text(node.gpu.allocatable))};
}

Cell loadCell(const NodeRow &node)
{
    if (!node.load)
        return {unknownMark()};
    return {node.load == NodeLoad::Hot    ? tr("Hot")
            : node.load == NodeLoad::Cold ? tr("Cold")
                                          : tr("Normal"),
            *node.load};
}

Cell sourceAgeCell(const Source &source, const Analysis &analysis)
{
    if (source.coverage == Coverage::None)
        return {};
    return source.readAt ? ageCell(source.readAt, analysis.at) : Cell{tr("live")};
}

} // namespace

const Table &jobsTable()
{
    static const Table table =
        TableOf<JobRow>([](const Analysis &analysis) -> const auto & { return analysis.jobs.rows; },
                        [](const JobRow &job) { return job.record->uid; }, jobMatches)
            .text(tr("Name"), 26, [](const JobRow &job) { return job.record->name; })
            .text(tr("Namespace"), 13, [](const JobRow &job) { return job.record->namespaceName; })
            .text(tr("Framework"), 12, [](const JobRow &job) { return job.record->framework->name; })
            .column(
                tr("State"), Kind::Text, 12,
                [](const JobRow &job) { return Cell{labelOf(job.state), job.state}; },
                [](const JobRow &job) { return SortKey(double(job.state)); })
            .text(tr("Queue"), 14, [](const JobRow &job) { return job.queue; })
            .text(tr("Kueue"), 7, [](const JobRow &job) { return formatYesNo(job.managed); })
            .count(tr("GPUs asked"), [](const JobRow &job) { return job.gpusAsked; })
            .count(tr("GPUs held"), [](const JobRow &job) { return job.gpusHeld; })
            .column(
                tr("Age"), Kind::Number, 6,
                [](const JobRow &job, const Analysis &analysis) {
                    return ageCell(job.record->created, analysis.at);
                },
                [](const JobRow &job) {
                    const std::optional<Timestamp> &created = job.record->created;
                    return created ? SortKey(-double(created->time_since_epoch().count())) : SortKey();
                })
            .done();
    return table;
}

const Table &nodesTable()
{
    static const Table table = [] {
        TableOf<NodeRow> nodes([](const Analysis &analysis) -> const auto & { return analysis.nodes.rows; },
                               [](const NodeRow &node) { return node.record->uid; }, nodeMatches);
        nodes.text(tr("Name"), 12, [](const NodeRow &node) { return node.record->name; })
            .text(tr("Pool"), 7, [](const NodeRow &node) { return node.record->pool; })
            .column(
                tr("Status"), Kind::Text, 12,
                [](const NodeRow &node) {
                    const QStringList &taints = node.record->taints;
                    return Cell{node.condition(),
                                {},
                                taints.isEmpty() ? QString() : tr("Taints: %1").arg(taints.join(u", "))};
                },
                [](const NodeRow &node) { return SortKey(node.condition()); })
            .column(tr("Load"), Kind::Text, 8, loadCell,
                    [](const NodeRow &node) { return numberKey(node.load); });
        addGauge(nodes, tr("CPU"), &NodeRow::cpu,
                 [](double cores) { return tr("%1 cores").arg(formatDecimal(cores)); });
        addGauge(nodes, tr("Memory"), &NodeRow::memory, formatBytes);
        return nodes
            .column(tr("GPUs held"), Kind::Number, 9, gpuCell,
                    [](const NodeRow &node) { return numberKey(node.gpu.requested); })
            .done();
    }();
    return table;
}

const Table &sourcesTable()
{
    static const Table table =
        TableOf<Source>([](const Analysis &analysis) -> const auto & { return analysis.sources; },
                        [](const Source &source) { return source.name.toUtf8(); },
                        [](const Source &source, const RowFilter &filter) {
                            return hasAllWords(filter, {source.name, source.purpose, labelOf(source.state)});
                        })
            .text(tr("Source"), 31, [](const Source &source) { return source.name; })
            .column(
                tr("State"), Kind::Text, 14,
                [](const Source &source) { return Cell{labelOf(source.state), source.state}; },
                [](const Source &source) {
                    // Trouble first, and what is merely not installed last.
                    return SortKey(source.hasFailed() ? -double(source.state) : double(source.state));
                })
            .column(tr("Age"), Kind::Number, 6, sourceAgeCell,
                    [](const Source &source, const Analysis &analysis) {
                        const Duration age = analysis.at - source.readAt.value_or(analysis.at);
                        return source.coverage == Coverage::None ? SortKey() : SortKey(double(age.count()));
                    })
            .text(tr("Gives"), 31, [](const Source &source) { return source.purpose; })
            .text(tr("Detail"), 24, [](const Source &source) { return source.detail; })
            .done();
    return table;
}

const Table &frameworksTable()
{
    static const Table table = [] {
        TableOf<FrameworkRow> frameworks(
            [](const Analysis &analysis) -> const auto & { return analysis.frameworks.rows; },
            [](const FrameworkRow &row) { return row.framework->resourceName().toUtf8(); }, everyRow);
        frameworks.text(tr("Framework"), 12, [](const FrameworkRow &row) { return row.framework->name; });
        for (const JobState state : allJobStates) {
            frameworks.count(labelOf(state), [state](const FrameworkRow &row) {
                return row.jobs ? std::optional((*row.jobs)[state]) : std::nullopt;
            });
        }
        return frameworks.count(tr("GPUs held"), [](const FrameworkRow &row) { return row.gpusHeld; }).done();
    }();
    return table;
}

const Table &integrationsTable()
{
    static const Table table =
        TableOf<IntegrationRow>(
            [](const Analysis &analysis) -> const auto & { return analysis.integrations.rows; },
            [](const IntegrationRow &row) { return row.name.toUtf8(); }, everyRow)
            .text(tr("Integration"), 30, [](const IntegrationRow &row) { return row.name; })
            .text(tr("Enabled"), 8, [](const IntegrationRow &row) { return formatYesNo(row.enabled); })
            .text(tr("Installed"), 8, [](const IntegrationRow &row) { return formatYesNo(row.installed); })
            .count(tr("Managed"), [](const IntegrationRow &row) { return row.managedJobs; })
            .count(tr("Unmanaged"), [](const IntegrationRow &row) { return row.unmanagedJobs; })
            .done();
    return table;
}

const Table &countersTable()
{
    static const Table table =
        TableOf<OperatorCounter>(
            [](const Analysis &analysis) -> const auto & { return analysis.counters.rows; },
            [](const OperatorCounter &row) {
                return QStringList{row.resource, row.namespaceName, row.event}.join(u' ').toUtf8();
            },
            everyRow)
            .text(tr("Resource"), 26, [](const OperatorCounter &row) { return row.resource; })
            .text(tr("Namespace"), 13, [](const OperatorCounter &row) { return row.namespaceName; })
            .text(tr("Event"), 10, [](const OperatorCounter &row) { return row.event; })
            .count(
                tr("Total"),
                [](const OperatorCounter &row) { return std::optional(qRound64(std::min(row.total, 1e18))); })
            .done();
    return table;
}

} // namespace batchscope
