# Bug: A cast to its operand's own type loses the brackets
# Why: Brackets group (§5.1).
# Expected: it prints `2\n`.
# Actual, from `build`: it prints `0\n`.
# Fails on: 0.3.27, 0.4.23
# Witness of: identity-cast
external function printf(format: cstr, ...) -> int
function main() -> int:
    let v1 = 0
    printf(c"%d\n", 1 + int<-(v1 ^ 1))
    return 0
