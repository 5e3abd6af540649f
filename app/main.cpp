#include "app/commandline.h"

int main(int argc, char **argv)
{
    return int(batchscope::runCommandLine(argc, argv));
}
