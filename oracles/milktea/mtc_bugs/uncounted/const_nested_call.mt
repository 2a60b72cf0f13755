# Bug: The constant `f(f(1))` has no value in a `const` block
# Why: The same cause as wrong_results/const_cast_argument, it seems.
# Expected: it prints `1\n`.
# Actual, from `build`: it says `constant C2 has no compile-time value`.
# Fails on: 0.3.27, 0.4.23
# Witness of: const-nested-call
external function printf(format: cstr, ...) -> int
const function f1(p1: int) -> int:
    return p1
const C1: int = f1(f1(1))
const C2 -> int:
    return C1
function main() -> int:
    printf(c"%d\n", C2)
    return 0
