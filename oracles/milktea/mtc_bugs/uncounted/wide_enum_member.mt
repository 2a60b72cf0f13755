# Bug: A member of an enum of 64 bits reaches `printf` as an `int`
# Why: The manual does not say how an enum is passed to a variadic function.
# Expected: it prints `-1\n`.
# Actual, from `build`: it prints `4294967295\n`.
# Fails on: 0.3.27, 0.4.23
# Witness of: wide-enum-member
external function printf(format: cstr, ...) -> int
enum E1: long
    e1 = -1
function main() -> int:
    printf(c"%ld\n", E1.e1)
    return 0
