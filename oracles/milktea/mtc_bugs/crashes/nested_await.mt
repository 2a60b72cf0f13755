# Bug: An `await` inside one that is returned
# Why: The manual sets no such limit on `async` code (§10).
# Expected: C.
# Actual, from `emit-c`: it says `await expressions must be lowered in async statement context`.
# Fails on: 0.3.27, 0.4.23
# Witness of: nested-await
async function f1(p1: int) -> int:
    return p1
async function f2() -> int:
    return await f1(await f1(0))
function start() -> int:
    let v1 = f2()
    return 0
