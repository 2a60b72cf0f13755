#include "print.h"

#define JOIN(left, right) left##right
#define QUOTE(text) #text
#define EXPANDED(text) QUOTE(text)
#define VERSION 27

int main(void) {
    int JOIN(tea, pot) = JOIN(1, 2);
    teapot JOIN(+, =) 1;
    printf("%d %s %s %s\n", teapot, QUOTE(VERSION), EXPANDED(VERSION), QUOTE(  two   words "a\n"));
    return 0;
}
