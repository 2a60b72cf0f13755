# Bug: The most negative `long` cannot be written
# Why: It is a value of the type (§2.3, §6.1).
# Expected: it prints `-9223372036854775808\n`.
# Actual, from `build`: it says `negated value -9223372036854775808 does not fit in type ulong`.
# Fails on: 0.3.27, 0.4.23
# Witness of: most-negative-literal
external function printf(format: cstr, ...) -> int
function main() -> int:
    let v1: long = -9223372036854775808
    printf(c"%ld\n", v1)
    return 0
