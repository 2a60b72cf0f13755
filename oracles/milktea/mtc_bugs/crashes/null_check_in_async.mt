# Bug: A check for `null` does not narrow a type in an `async` function
# Why: The manual sets no such limit on `async` code (§10).
# Expected: C.
# Actual, from `emit-c`: it says `read expects ref`.
# Fails on: 0.4.23
async function f1(p1: ptr[int]?) -> int:
    if p1 != null:
        unsafe:
            return read(p1)
    return 0
