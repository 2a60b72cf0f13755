# Bug: A range pattern in an `async` function
# Why: The manual sets no such limit on `async` code (§10).
# Expected: C.
# Actual, from `emit-c`: it says `range expression is not valid in this context`.
# Fails on: 0.3.27, 0.4.23
# Witness of: async-patterns
async function f1(p1: int) -> int:
    match p1:
        1..5:
            pass
        _:
            pass
    return 0
function start() -> int:
    let v1 = f1(0)
    return 0
