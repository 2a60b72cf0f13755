# Bug: A given type argument is ignored if the parameter is a tuple
# Why: `name[T]` specialises a function (§5.2).
# Expected: it is accepted.
# Actual, from `check`: it says `cannot infer type argument`.
# Fails on: 0.3.27, 0.4.23
# Witness of: generic-tuple-parameter
function f1[T1](p1: (T1, T1)) -> T1:
    return p1._1
function main() -> int:
    let v1 = f1[int]((0, 0))
    return 0
