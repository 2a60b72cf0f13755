#include "print.h"

int main(void) {
    int score = 0;
    for (int turn = 0;; turn++) {
        switch (turn) {
        case 0:
            score += 1; /* falls through */
        case 1:
            score += 10;
            break;
        case 2:
            continue;
        default:
            goto done;
        }
        SHOW(score);
    }
done:
    return score;
}
