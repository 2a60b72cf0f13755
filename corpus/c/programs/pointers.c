#include "print.h"

static int add(int left, int right) { return left + right; }
static int multiply(int left, int right) { return left * right; }

static int fold(const int *start, const int *end, int (*combine)(int, int)) {
    int result = *start++;
    while (start < end)
        result = combine(result, *start++);
    return result;
}

int main(void) {
    int grid[2][3] = {{1, 2, 3}, {4, 5, 6}};
    SHOW(fold(grid[0], grid[0] + 3, add));
    SHOW(fold(grid[1], grid[1] + 3, multiply));
    SHOW(&grid[1][2] - &grid[1][0]);
    return 0;
}
