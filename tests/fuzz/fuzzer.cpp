#include "tests/fuzz/subjects.h"

#include <QCoreApplication>
#include <QDir>

#include <cstring>

// These are libFuzzer's entries. The variable FUZZ_SUBJECT names the subject.

using namespace batchscope::test;

namespace {

FuzzSubject subject;

} // namespace

extern "C" size_t LLVMFuzzerMutate(char *data, size_t size, size_t mostBytes);

/// Chooses the subject, and puts its samples into the folder corpus-SUBJECT.
extern "C" int LLVMFuzzerInitialize(int *argc, char ***argv)
{
    new QCoreApplication(*argc, *argv);
    QByteArrayList names;
    for (const FuzzSubject &known : allFuzzSubjects()) {
        names.append(known.name);
        if (known.name == qgetenv("FUZZ_SUBJECT"))
            subject = known;
    }
    if (!subject.holds) {
        qCritical("Name one of these subjects: %s.", names.join(", ").constData());
        std::_Exit(2);
    }
    const QDir corpus("corpus-" + subject.name);
    corpus.mkpath(".");
    for (int number = 0; const QByteArray &sample : subject.samples())
        QFile::copy(scratchFile("sample", sample), corpus.filePath("sample-" + QString::number(++number)));
    return 0;
}

extern "C" size_t LLVMFuzzerCustomMutator(char *data, size_t size, size_t mostBytes, unsigned seed)
{
    QRandomGenerator random(seed);
    if (random.bounded(4) > 0)
        return LLVMFuzzerMutate(data, size, mostBytes);
    const QByteArray bytes = withEdgeNumber({data, qsizetype(size)}, random).left(qsizetype(mostBytes));
    std::memcpy(data, bytes.constData(), size_t(bytes.size()));
    return size_t(bytes.size());
}

extern "C" int LLVMFuzzerTestOneInput(const char *data, size_t size)
{
    if (!subject.holds(QByteArray(data, qsizetype(size))))
        std::abort();
    return 0;
}
