# Bug: A generic function's default argument cannot be left out
# Why: Only external and foreign functions lack defaults (§3.7).
# Expected: it is accepted.
# Actual, from `check`: it says `expects 2 arguments, got 1`.
# Fails on: 0.3.27, 0.4.23
# Witness of: generic-default-argument
function f1[T1](p1: T1, p2: int = 0) -> T1:
    return p1
function main() -> int:
    let v1 = f1(0)
    return 0
