# Bug: A field has no value as an argument while compiling
# Why: The same cause as wrong_results/const_cast_argument, it seems.
# Expected: it prints `1\n`.
# Actual, from `build`: it says `constant C1 has no compile-time value`.
# Fails on: 0.3.27, 0.4.23
# Witness of: const-member-argument
external function printf(format: cstr, ...) -> int
struct S1:
    x1: int
const function f1(p1: int) -> int:
    return p1
const C1 -> int:
    let v1 = S1(x1 = 1)
    return f1(v1.x1)
function main() -> int:
    printf(c"%d\n", C1)
    return 0
