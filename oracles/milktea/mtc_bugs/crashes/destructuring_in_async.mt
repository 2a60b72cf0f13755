# Bug: Destructured names are unknown in an `async` function
# Why: The manual sets no such limit on `async` code (§10).
# Expected: C.
# Actual, from `emit-c`: it says `unknown identifier v2`.
# Fails on: 0.3.27, 0.4.23
# Witness of: async-statements
async function f1() -> int:
    let (v2, v3) = (1, 2)
    return v2
function start() -> int:
    let v1 = f1()
    return 0
