#include "app/commands/commandline.h"

int main(int argc, char **argv)
{
    return int(batchscope::runCommandLine(argc, argv));
}
