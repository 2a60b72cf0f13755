# Bug: An `await` inside a tuple
# Why: The manual sets no such limit on `async` code (§10).
# Expected: C.
# Actual, from `emit-c`: it says `await expressions must be lowered in async statement context`.
# Fails on: 0.3.27, 0.4.23
async function f1(p1: int) -> int:
    return p1
async function f2() -> int:
    let v1 = (0 + await f1(0), 0)
    return 0
