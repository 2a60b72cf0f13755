# Bug: `inline for` is not unrolled in an `async` function
# Why: The manual sets no such limit on `async` code (§10).
# Expected: C.
# Actual, from `emit-c`: it says `unknown callee members_of`.
# Fails on: 0.3.27, 0.4.23
enum E1: int
    e1 = 0
async function f1() -> int:
    inline for h1 in members_of(E1):
        pass
    return 0
