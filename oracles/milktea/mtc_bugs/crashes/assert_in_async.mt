# Bug: `assert` in an `async` function
# Why: The manual sets no such limit on `async` code (§10).
# Expected: C.
# Actual, from `emit-c`: it says `unsupported call kind assert`.
# Fails on: 0.3.27, 0.4.23
async function f1() -> int:
    assert(true, "holds")
    return 0
