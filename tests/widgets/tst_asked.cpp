#include "models/support/background.h"
#include "tests/fixtures/testing.h"
#include "widgets/kit/asked.h"

using namespace batchscope;
using namespace batchscope::test;

class TestAsked : public QObject
{
    Q_OBJECT

private slots:
    void anOutdatedAnswerIsAskedForAgainOnceItHasTheGivenAge()
    {
        int asks = 0;
        Asked<int> asked([] {});
        const auto follow = [&] { asked.follow("job", [&] { return readyFuture(int(++asks)); }, 1h); };
        follow();
        EVENTUALLY(asked.answer() == 1);

        asked.expireAt(30min);
        follow();
        QCOMPARE(asks, 1);

        asked.expireAt(0ms);
        asked.expireAt(30min);
        follow();
        QCOMPARE(asked.answer(), 1);
        EVENTUALLY(asked.answer() == 2);
    }
};

BATCHSCOPE_TEST_MAIN(TestAsked)
#include "tst_asked.moc"
