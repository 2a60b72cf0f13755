# Bug: A `match` expression that binds a name, after a generic call
# Why: Both are ordinary expressions (§4.2, §6.4).
# Expected: it is accepted.
# Actual, from `check`: it says `KeyError`.
# Fails on: 0.3.27, 0.4.23
# Witness of: match-binding-after-generic
function f1[T1](p1: T1) -> T1:
    return p1
function main() -> int:
    let v1 = f1(0)
    let v2 = match Option[int].none:
        Option[int].some as v3: 0
        _: 0
    return 0
