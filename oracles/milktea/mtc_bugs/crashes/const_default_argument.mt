# Bug: A call that leaves out a default argument has no value while compiling
# Why: The default is put in at each call that omits it (§3.7).
# Expected: it prints `1\n`.
# Actual, from `build`: it says `constant C1 has no compile-time value`.
# Fails on: 0.3.27, 0.4.23
# Witness of: const-default-argument
external function printf(format: cstr, ...) -> int
const function f1(p1: int = 1) -> int:
    return p1
const C1 -> int:
    return f1()
function main() -> int:
    printf(c"%d\n", C1)
    return 0
