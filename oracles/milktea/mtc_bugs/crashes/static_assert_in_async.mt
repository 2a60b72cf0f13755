# Bug: `static_assert` in an `async` function
# Why: The manual sets no such limit on `async` code (§10).
# Expected: C.
# Actual, from `emit-c`: it says `missing keyword: :env`.
# Fails on: 0.3.27, 0.4.23
async function f1(p1: int) -> int:
    return p1
async function f2() -> int:
    static_assert(true, "holds")
    return await f1(0)
