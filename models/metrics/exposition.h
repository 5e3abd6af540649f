#pragma once

#include "models/support/series.h"

#include <unordered_map>

namespace batchscope {

enum class MetricType { Untyped, Counter, Gauge, Histogram, Summary };

/// One line of a page. Its string views are valid for as long as its Exposition lives.
struct Sample {
    std::string_view name;
    std::string_view labelText; ///< Between the braces, checked but still escaped.
    double value = 0;

    Labels labels() const;
};

struct MetricFamily {
    std::string_view name;
    MetricType type = MetricType::Untyped;
    std::string_view help;
};

/// A /metrics page in Prometheus' text format or OpenMetrics. Timestamps and exemplars are checked and
/// dropped.
class Exposition
{
public:
    /// Parses a page, which may be gzipped. A bad line is skipped and counted. Fails if the page has bad
    /// lines and no sample.
    static Result<Exposition> parse(const QByteArray &bytes);
    /// Like `parse`, but honours a byte-order mark, which an editor or a shell may have added. This copies
    /// the page.
    static Result<Exposition> parseFile(const QByteArray &bytes);

    const std::vector<Sample> &samples() const { return m_samples; }
    qsizetype badLines() const { return m_badLines; }
    /// "2 bad lines were skipped, the first being line 7."
    QString describeBadLines() const;

    /// The family that a sample of this name belongs to, declared or not.
    MetricFamily familyOf(std::string_view sampleName) const;

private:
    void readComment(std::string_view line);

    QByteArray m_page;
    std::vector<Sample> m_samples;
    std::unordered_map<std::string_view, MetricFamily> m_families;
    qsizetype m_badLines = 0;
    qsizetype m_firstBadLine = 0;
};

/// Undoes the format's three escapes.
QString unescapeText(std::string_view text);

} // namespace batchscope
