# Bug: `?` in the index of an assignment
# Why: It is allowed in any function body but a `defer` (§3.2).
# Expected: C.
# Actual, from `emit-c`: it says `propagation expressions must be prepared`.
# Fails on: 0.3.27, 0.4.23
# Witness of: propagation-in-target
function f1() -> Option[int]:
    var v1: array[int, 1]
    v1[Option[int].none?] = 0
    return Option[int].none
function main() -> int:
    let v2 = f1()
    return 0
