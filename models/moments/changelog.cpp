#include "models/moments/changelog.h"

namespace batchscope {

void ChangeLog::beginRound(qint64 seconds)
{
    ++m_round;
    m_seconds = seconds;
}

ChangeLog::Subject &ChangeLog::subject(Part first, const QByteArray &key)
{
    Subject &subject = m_subjects.at(size_t(first))[key];
    if (subject.number == 0)
        subject = {.number = ++m_lastNumber, .part = first};
    subject.round = m_round;
    return subject;
}

void ChangeLog::write(PartChange change)
{
    constexpr qint64 overhead = 12;
    m_bytesWritten += overhead + (change.value ? change.value->size() : 0);
    m_block.all.push_back(std::move(change));

    // Compress a block as soon as it is large. The first round of a large cluster would otherwise be in
    // memory twice over.
    constexpr qint64 largestBlock = qint64(1) << 20;
    if (m_bytesWritten - m_blockBegunAt >= largestBlock)
        closeBlock();
}

void ChangeLog::closeBlock()
{
    if (!m_block.all.empty())
        m_blocks.push_back(std::exchange(m_block, {}).compressed());
    m_blockBegunAt = m_bytesWritten;
}

std::vector<QByteArray> ChangeLog::endRound()
{
    for (QHash<QByteArray, Subject> &subjects : m_subjects) {
        subjects.removeIf([this](QHash<QByteArray, Subject>::iterator subject) {
            if (subject->round != m_round)
                write({subject->part, subject->number, m_seconds});
            return subject->round != m_round;
        });
    }
    closeBlock();
    return std::exchange(m_blocks, {});
}

void MomentParts::apply(const QByteArray &block, qint64 upToSecond)
{
    for (auto &[part, subject, seconds, value] : PartChanges::from(block).all) {
        if (seconds > upToSecond)
            continue;
        // Only the first part of a subject that is gone is removed. Its other parts can stay, since they are
        // found only through the first.
        if (value)
            m_values.at(size_t(part)).insert(subject, *value);
        else
            m_values.at(size_t(part)).remove(subject);
    }
}

QList<qint64> MomentParts::subjects(Part part) const
{
    QList<qint64> numbers = m_values.at(size_t(part)).keys();
    std::ranges::sort(numbers);
    return numbers;
}

QByteArray mergeBlocks(const std::vector<QByteArray> &blocks)
{
    PartChanges merged;
    for (const QByteArray &block : blocks)
        std::ranges::move(PartChanges::from(block).all, std::back_inserter(merged.all));
    // Sort by part and subject. The values of one part are much alike, and compress well only when they are
    // close together.
    std::ranges::stable_sort(merged.all, {},
                             [](const PartChange &change) { return std::pair(change.part, change.subject); });
    return merged.compressed();
}

} // namespace batchscope
