#include "print.h"

#define SQUARE(x) ((x) * (x))
#define TWICE(operation, x) operation(operation(x))
#define CUPS 3
#define NOTHING

int main(void) {
    SHOW(SQUARE(CUPS + 1));
    SHOW(TWICE(SQUARE, CUPS) NOTHING);
#undef CUPS
#define CUPS 5
    SHOW(CUPS);
    return 0;
}
