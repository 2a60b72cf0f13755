# Bug: Named arguments are taken by position while compiling
# Why: Arguments may be given by name (§3.7, §3.7a).
# Expected: it prints `2\n`.
# Actual, from `build`: it prints `-2\n`.
# Fails on: 0.3.27, 0.4.23
# Witness of: const-named-arguments
external function printf(format: cstr, ...) -> int
const function f1(p1: int, p2: int) -> int:
    return p1 - p2
const C1: int = f1(p2 = 1, p1 = 3)
function main() -> int:
    printf(c"%d\n", C1)
    return 0
