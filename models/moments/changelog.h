#pragma once

#include "models/moments/partchanges.h"

#include <QHash>

namespace batchscope {

/// Finds what changes from one moment to the next. In each round, the caller shows it every subject of the
/// moment, and it writes down the parts that have changed.
class ChangeLog
{
public:
    struct Subject {
        qint64 number = 0;
        qint64 round = 0;
        Part part = Part::Cluster; ///< The subject's first part.
        /// A fingerprint for each of the subject's parts. The caller may use the spare ones for its own
        /// comparisons.
        std::array<size_t, 3> fingerprints{};
    };

    /// `seconds` count from the first round.
    void beginRound(qint64 seconds);
    /// Finds or adds the subject that has this first part and key, and marks it as present in this round. The
    /// reference is valid until the next call for the same part.
    Subject &subject(Part first, const QByteArray &key);
    /// Whether the subject has been asked for in this round.
    bool hasSeen(Part first, const QByteArray &key) const
    {
        return m_subjects.at(size_t(first)).value(key).round == m_round;
    }

    /// Writes the value if it differs from the last value of that part of the subject.
    template <typename Value>
    void note(Subject &subject, Part part, const Value &value)
    {
        const size_t fingerprint = fingerprintOf(value);
        if (std::exchange(subject.fingerprints.at(size_t(part) - size_t(subject.part)), fingerprint) !=
            fingerprint)
            write({part, subject.number, m_seconds, pack(value)});
    }

    /// Whether `value` equals the last value of the subject's first part.
    template <typename Value>
    static bool hasValue(const Subject &subject, const Value &value)
    {
        return subject.fingerprints.front() == fingerprintOf(value);
    }

    /// For a subject that has only one part.
    template <typename Value>
    void note(Part part, const QByteArray &key, const Value &value)
    {
        note(subject(part, key), part, value);
    }

    /// Returns the round's changes, as compressed PartChanges. A subject that was not asked for in this round
    /// is written as gone.
    std::vector<QByteArray> endRound();

    qint64 seconds() const { return m_seconds; }
    /// The approximate size of all rounds so far, before compression.
    qint64 bytesWritten() const { return m_bytesWritten; }

private:
    void write(PartChange change);
    void closeBlock();

    std::array<QHash<QByteArray, Subject>, partCount> m_subjects;
    qint64 m_lastNumber = 0;
    qint64 m_round = 0;
    qint64 m_seconds = 0;
    qint64 m_bytesWritten = 0;
    qint64 m_blockBegunAt = 0; ///< The value of `m_bytesWritten` when the current block began.
    PartChanges m_block;
    std::vector<QByteArray> m_blocks;
};

/// The parts of one moment, as its chain's changes leave them.
class MomentParts
{
public:
    /// Applies the block's changes up to that second of the chain. Throws if the block is damaged.
    void apply(const QByteArray &block, qint64 upToSecond);

    /// The subjects that have this part, in the order in which they first appeared.
    QList<qint64> subjects(Part part) const;

    template <typename Value>
    std::vector<std::pair<qint64, Value>> all(Part part) const
    {
        std::vector<std::pair<qint64, Value>> values;
        values.reserve(size_t(m_values.at(size_t(part)).size()));
        for (const qint64 subject : subjects(part))
            values.emplace_back(subject, of<Value>(part, subject));
        return values;
    }

    template <typename Value>
    Value of(Part part, qint64 subject) const
    {
        return unpack<Value>(m_values.at(size_t(part)).value(subject));
    }

private:
    std::array<QHash<qint64, QByteArray>, partCount> m_values;
};

/// Returns the blocks' changes as one block, which is several times smaller than the blocks together. Throws
/// if a block is damaged.
QByteArray mergeBlocks(const std::vector<QByteArray> &blocks);

} // namespace batchscope
