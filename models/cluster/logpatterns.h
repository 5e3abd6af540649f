#pragma once

#include "models/cluster/failure.h"
#include "models/support/result.h"

#include <QRegularExpression>

#include <vector>

namespace batchscope {

/// What a pattern found in a job's own output.
struct LogClue {
    FailureCause cause = FailureCause::Application;
    Blame blame = Blame::Job;
    QString meaning;
    QString advice;
    QString line;    ///< The last line of the log that matched.
    size_t rank = 0; ///< Of two clues, the one with the lower rank counts.
};

/// The texts that show why a container failed, in the format of docs/failures.md.
class LogPatterns
{
public:
    /// The patterns in resources/log-patterns.yaml. They last as long as the program.
    static const LogPatterns &builtIn();
    /// The patterns in the operator's file, if that file exists, followed by the built-in ones.
    static Result<LogPatterns> withFile(const QString &path);

    std::optional<LogClue> find(const QString &log) const;

private:
    struct Pattern {
        LogClue clue;
        QStringList texts;
        std::optional<QRegularExpression> expression;
    };

    static Result<LogPatterns> parse(const QByteArray &yaml);

    std::vector<Pattern> m_patterns;
};

} // namespace batchscope
