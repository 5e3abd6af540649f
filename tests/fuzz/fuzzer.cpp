#include "tests/fuzz/properties.h"

/// libFuzzer's entry. The build makes a program for each PROPERTY.
extern "C" int LLVMFuzzerTestOneInput(const char *data, size_t size)
{
    if (!batchscope::test::PROPERTY(QByteArray(data, qsizetype(size))))
        std::abort();
    return 0;
}
