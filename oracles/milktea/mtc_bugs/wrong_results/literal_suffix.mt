# Bug: A literal's suffix does not reach C
# Why: `0u` and `1u` are `uint`s, so their difference cannot be negative (§2.3).
# Expected: it prints `0\n`.
# Actual, from `build`: it prints `1\n`.
# Fails on: 0.3.27, 0.4.23
# Witness of: literal-suffix
external function printf(format: cstr, ...) -> int
function main() -> int:
    printf(c"%d\n", 0u - 1u < 1u)
    return 0
