#include "print.h"

enum size { SMALL, MEDIUM = 5, LARGE };
static int untouched[4];

static int ticket(void) {
    static int next = 100;
    return next++;
}

int main(void) {
    SHOW(ticket());
    SHOW(ticket());
    SHOW(untouched[3]);
    SHOW(LARGE);
    SHOW(sizeof "tea");
    SHOW(_Generic(1L, int: 1, long: 2, default: 3));
    return 0;
}
