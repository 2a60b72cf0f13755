#include "print.h"

#define FOURTH(a, b, c, d, ...) d
#define COUNT(...) FOURTH(__VA_ARGS__, 3, 2, 1, 0)
#define LOG(format, ...) \
    printf("log: " format "\n", __VA_ARGS__)

int main(void) {
    LOG("%d and %d", COUNT(x), COUNT(x, (y, y), z));
    return 0;
}
