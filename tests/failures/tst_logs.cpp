#include "models/cluster/logpatterns.h"
#include "models/support/limits.h"
#include "models/support/logfeed.h"
#include "models/support/logtext.h"
#include "tests/fixtures/testing.h"

#include <QRandomGenerator>

using namespace batchscope;
using namespace batchscope::test;

namespace {

Result<LogPatterns> patternsIn(const QByteArray &text)
{
    return LogPatterns::withFile(writeFile("patterns.yaml", text));
}

} // namespace

class TestLogs : public QObject
{
    Q_OBJECT

private slots:
    void aLogLosesItsControlsAndKeepsItsWords()
    {
        QCOMPARE(plainLog("\x1b]0;title\x07\x1b[2J\x1b[31mValueError\x1b[0m: <b>bad</b>\tshape\r\n"),
                 "ValueError: <b>bad</b>\tshape\n");
        QCOMPARE(plainLog(" 10%\r 50%\r100%\r\nnext"), "100%\nnext");
        QCOMPARE(plainLog("\x1b]52;c;never closed\nseen"), "52;c;never closed\nseen");
        QCOMPARE(plainLog("caf\xc3\xa9 \xff\xc2\x9b\xe2\x80\xae"), u"café \ufffd"_s);
        const QString cut = plainLog("start" + QByteArray(limits::mebibyte, '#') + "end");
        QVERIFY(cut.startsWith("start") && cut.endsWith("end") && cut.size() < 2 * limits::logLineBytes);
    }

    void anyBytesGiveBoundedPlainText()
    {
        QRandomGenerator random(20);
        const QByteArrayList parts{"\x1b", "[",  "]",        "\x07",
                                   "\r",   "\n", "\xc2\x9b", "\xe4\xb8\xad",
                                   "\xf0", "m",  "word ",    QByteArray(1, '\0')};
        for (int round = 0; round < 300; ++round) {
            QByteArray bytes;
            for (int count = random.bounded(400); count > 0; --count)
                bytes += parts[random.bounded(parts.size())];
            const QString text = plainLog(bytes);
            const QString end = endOfLog(text, 100);
            QCOMPARE(withControlsEscaped(text), text);
            QVERIFY(end.toUtf8().size() <= 100 && text.endsWith(end));
        }
    }

    void aFeedGivesWholeLinesAndCountsWhatItDrops()
    {
        LogFeed feed;
        feed.append("one\ntw");
        QCOMPARE(feed.take(100).lines, "one\n");
        QCOMPARE(feed.take(100).lines, "");

        const QByteArray chunk = QByteArray("o, and a line\n").repeated(5000);
        for (int i = 0; i < 100; ++i)
            feed.append(viewOf(chunk));
        feed.append("last");
        feed.finish({});
        qint64 taken = 0;
        qint64 skipped = 0;
        LogFeed::Piece piece;
        while (!piece.end) {
            piece = feed.take(10'000);
            taken += piece.lines.size();
            skipped += piece.skippedBytes;
        }
        QCOMPARE(piece.lines, "last");
        QCOMPARE(taken + skipped, 100 * chunk.size() + 6);
        QVERIFY(taken <= limits::logBytesShown);
    }

    void aBarThatNeverEndsItsLineIsShown()
    {
        LogFeed feed;
        feed.append(viewOf(QByteArray("\r 5% [#   ]").repeated(2000) + "\r 6% [#   ]\r 7"));
        QCOMPARE(plainLog(feed.take(100'000).lines), " 6% [#   ]");
    }

    void ownPatternsComeFirstWhateverEditorSavedThem()
    {
        const QString text = "version: 1\r\npatterns:\r\n  - cause: application\r\n    blame: cluster\r\n    "
                             "regex: 'Stale file handle: /mnt/\\w+'\r\n    advice: Remount it.\r\n";
        for (const QByteArray &saved :
             {text.toUtf8(),
              QByteArray(QStringEncoder(QStringEncoder::Utf16LE, QStringEncoder::Flag::WriteBom)(text))}) {
            const Result<LogPatterns> patterns = patternsIn(saved);
            QVERIFY2(patterns, qPrintable(errorOf(patterns)));
            const LogClue clue =
                *patterns->find("step 1\nOSError: Stale file handle: /mnt/data\nncclRemoteError\n");
            QCOMPARE((QStringList{keyOf(clue.blame), clue.advice, clue.line}),
                     (QStringList{"cluster", "Remount it.", "OSError: Stale file handle: /mnt/data"}));
            QCOMPARE(patterns->find("ncclRemoteError")->cause, FailureCause::Communication);
        }
        QVERIFY(patternsIn("")->find("GPU is lost"));
        const Result<LogPatterns> folded = patternsIn(
            "version: 1\npatterns:\n- cause: unknown\n  means: It hung.\n  text: >\n    Stale file\n");
        QCOMPARE(folded->find("Stale file handle")->meaning, "It hung");
    }

    void aMistakeInThePatternsNamesItsLine()
    {
        const auto mistakeIn = [](const QByteArray &entry) {
            return errorOf(patternsIn("version: 1\npatterns:\n  - " + entry));
        };
        VERIFY_CONTAINS(mistakeIn("{cause: oom, text: x}"), "line 3");
        VERIFY_CONTAINS(mistakeIn("{cause: oom, text: x}"), "takes one of: image, deadline");
        VERIFY_CONTAINS(mistakeIn("{cause: image, txt: x}"), "txt");
        VERIFY_CONTAINS(mistakeIn("{cause: image, text: ''}"), "a pattern needs");
        VERIFY_CONTAINS(mistakeIn("{cause: image, regex: '('}"), "not a regular expression");
        VERIFY_CONTAINS(mistakeIn("{cause: image, regex: 'x*'}"), "would match every log");
        VERIFY_CONTAINS(mistakeIn("cause: image\n    text: a\n    cause: evicted\n    text: b"),
                        "is given twice");
    }
};

BATCHSCOPE_TEST_MAIN(TestLogs)
#include "tst_logs.moc"
