#include "print.h"

int main(void) {
    signed char small = -56;
    unsigned char high = 200;
    SHOW(small);
    SHOW(high + high);
    SHOW((unsigned char)(high + high));
    SHOW((unsigned)small);
    SHOW(-1 < 1u);
    SHOW(-7 / 2);
    SHOW(-7 % 2);
    SHOW(1ul << 40);
    SHOW(2.75 * 2);
    return 0;
}
