# Bug: Unsigned arithmetic does not wrap while compiling
# Why: It wraps at run time. The manual is silent on overflow.
# Expected: it prints `1\n`.
# Actual, from `build`: it prints `2147483649\n`.
# Fails on: 0.3.27, 0.4.23
# Witness of: const-wraparound
external function printf(format: cstr, ...) -> int
const C1: uint = 4294967295
const C2: uint = (C1 + 3u) / 2u
function main() -> int:
    printf(c"%u\n", C2)
    return 0
