#pragma once

#include <QByteArrayList>
#include <QRandomGenerator>

#include <vector>

namespace batchscope::test {

/// Some parsers, and what must hold for any bytes at all that they are given. The seeded tests and the fuzzer
/// both work through these.
struct FuzzSubject {
    QByteArray name;
    /// Well-formed inputs, from which damaged ones are made.
    QByteArrayList (*samples)() = nullptr;
    bool (*holds)(const QByteArray &bytes) = nullptr;
    int roundsInTest = 0;
    /// Whether the input is taken as well-formed, which each sample must be. Null where the samples are too
    /// plain to go stale.
    bool (*accepts)(const QByteArray &bytes) = nullptr;
};

std::vector<FuzzSubject> subjectsOfObjects();
std::vector<FuzzSubject> subjectsOfAnswers();
std::vector<FuzzSubject> subjectsOfFiles();
std::vector<FuzzSubject> subjectsOfTypedText();
std::vector<FuzzSubject> allFuzzSubjects();

/// Replaces one number in the text with a number at the edge of some type. Random bytes seldom spell those.
QByteArray withEdgeNumber(QByteArray bytes, QRandomGenerator &random);
/// The path of a scratch file with that name and content. The next call with that name overwrites it.
QString scratchFile(const QString &name, const QByteArray &content);

} // namespace batchscope::test
