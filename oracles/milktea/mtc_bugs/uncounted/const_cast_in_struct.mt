# Bug: A cast has no value as a field of a constant struct
# Why: The same cause as wrong_results/const_cast_argument, it seems.
# Expected: it prints `1\n`.
# Actual, from `build`: it says `constant C2 has no compile-time value`.
# Fails on: 0.3.27, 0.4.23
# Witness of: const-cast-in-aggregate
external function printf(format: cstr, ...) -> int
struct S1:
    x1: long
const C1: S1 = S1(x1 = long<-1)
const C2 -> long:
    return C1.x1
function main() -> int:
    printf(c"%d\n", int<-C2)
    return 0
