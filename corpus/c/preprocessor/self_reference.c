#include "print.h"

static int level = 1;
#define level (level + 10)

int main(void) {
    SHOW(level /* a macro is not expanded inside itself */ * 2);
    printf("/* not a comment */ // nor this\n"); // but this is
    return 0;
}
