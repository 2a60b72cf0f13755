# Bug: `assert` is unknown in a generic function
# Why: It is recognised in any bare call (§7).
# Expected: it is accepted.
# Actual, from `check`: it says `unknown name assert`.
# Fails on: 0.3.27, 0.4.23
# Witness of: builtin-in-generic
function f1[T1](p1: T1) -> T1:
    assert(true, "holds")
    return p1
function main() -> int:
    let v1 = f1(0)
    return 0
