# Bug: An enum's member, as an argument under `detach`, is taken for a captured variable
# Why: It names no variable.
# Expected: C.
# Actual, from `emit-c`: it says `detach with captured variables is not yet supported`.
# Fails on: 0.3.27, 0.4.23
enum E1: int
    e1 = 0
function f1(p1: E1) -> E1:
    return p1
function start() -> int:
    let v1 = detach f1(E1.e1)
    gather v1
    return 0
