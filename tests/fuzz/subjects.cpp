#include "tests/fuzz/subjects.h"

#include <QFile>
#include <QTemporaryDir>

namespace batchscope::test {

std::vector<FuzzSubject> allFuzzSubjects()
{
    std::vector<FuzzSubject> all;
    for (const auto &some :
         {subjectsOfObjects(), subjectsOfAnswers(), subjectsOfFiles(), subjectsOfTypedText()})
        all.insert(all.end(), some.begin(), some.end());
    return all;
}

QByteArray withEdgeNumber(QByteArray bytes, QRandomGenerator &random)
{
    static const QByteArrayList edges{
        "0",      "-1",    "65536", "2147483647",          "4294967296",           "1e308",
        "1e-308", "0.001", "9999",  "9223372036854775807", "-9223372036854775808", "9223372036854775"};
    const auto isDigit = [](char letter) { return letter >= '0' && letter <= '9'; };
    const auto from = bytes.cbegin() + random.bounded(int(bytes.size()) + 1);
    const auto first = std::find_if(from, bytes.cend(), isDigit);
    const auto end = std::find_if_not(first, bytes.cend(), isDigit);
    return bytes.replace(first - bytes.cbegin(), end - first, edges.at(random.bounded(int(edges.size()))));
}

QString scratchFile(const QString &name, const QByteArray &content)
{
    static const QTemporaryDir folder;
    QFile file(folder.filePath(name));
    if (!file.open(QIODevice::WriteOnly) || file.write(content) != content.size() || !file.flush())
        qFatal("Cannot write a scratch file.");
    return file.fileName();
}

} // namespace batchscope::test
