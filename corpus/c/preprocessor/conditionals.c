#include "print.h"
#include "print.h"

#define LEVEL 2

#if LEVEL > 2 || defined(MISSING)
#define NAME "high"
#elif LEVEL * 2 == 4 && !UNDEFINED_IS_ZERO
#define NAME "middle"
#else
#error neither branch was taken
#endif

int main(void) {
#if 0
    this is never compiled
#endif
    printf("%s on line %d\n", NAME, __LINE__);
    return 0;
}
