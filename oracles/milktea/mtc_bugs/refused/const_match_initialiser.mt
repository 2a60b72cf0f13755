# Bug: A `match` expression as a constant's value
# Why: It is a primary expression (§5.1).
# Expected: it prints `1\n`.
# Actual, from `build`: it says `expected end of statement`.
# Fails on: 0.3.27, 0.4.23
# Witness of: const-match-initialiser
external function printf(format: cstr, ...) -> int
const C1: int = match 0:
    0: 1
    _: 2
function main() -> int:
    printf(c"%d\n", C1)
    return 0
