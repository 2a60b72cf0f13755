# Bug: A `for` over two arrays loses the second in a `const` block
# Why: A `const` block may hold a `for` (§3.2, §4.3).
# Expected: it prints `1\n`.
# Actual, from `build`: it prints `0\n`.
# Fails on: 0.3.27, 0.4.23
# Witness of: const-loop-in-step
external function printf(format: cstr, ...) -> int
const C1 -> int:
    var v1 = 0
    for v2, v3 in array[int, 3](0, 0, 0), array[int, 3](0, 0, 1):
        v1 = v3
    return v1
function main() -> int:
    printf(c"%d\n", C1)
    return 0
