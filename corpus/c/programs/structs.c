#include "print.h"

struct order {
    char size;
    unsigned sugar : 3;
    int cups[3];
};

static struct order doubled(struct order order) {
    order.cups[1] *= 2;
    return order;
}

int main(void) {
    struct order first = {.sugar = 5, .cups = {[1] = 4}};
    struct order second = doubled(first);
    second.sugar += 4;
    SHOW(first.cups[1]);
    SHOW(second.cups[1]);
    SHOW(second.cups[2]);
    SHOW(second.sugar);
    return 0;
}
