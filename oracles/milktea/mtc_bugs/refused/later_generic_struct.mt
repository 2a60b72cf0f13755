# Bug: A generic struct that is declared later has no fields
# Why: It is accepted with `S2` declared first (§6.4).
# Expected: it is accepted.
# Actual, from `check`: it says `unknown field`.
# Fails on: 0.3.27, 0.4.23
# Witness of: type-declared-later
function main() -> int:
    let v1 = S1().x1.x2
    return 0
struct S1:
    x1: S2[int, int]
struct S2[T1, T2]:
    x2: T2
