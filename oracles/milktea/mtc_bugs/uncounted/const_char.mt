# Bug: A cast to `char` has no value while compiling
# Why: The manual allows numeric casts there, and does not say that `char` is a number.
# Expected: it prints `65\n`.
# Actual, from `build`: it says `constant C1 has no compile-time value`.
# Fails on: 0.3.27, 0.4.23
# Witness of: const-char
external function printf(format: cstr, ...) -> int
const C1 -> char:
    return char<-65
function main() -> int:
    printf(c"%d\n", C1)
    return 0
