# Bug: An awaited array that is looped over, or dropped
# Why: The manual sets no such limit on `async` code (§10).
# Expected: C.
# Actual, from `emit-c`: it says `array-return call must be materialized before C emission`.
# Fails on: 0.3.27, 0.4.23
# Witness of: awaited-array
async function f1() -> array[int, 1]:
    return array[int, 1](0)
async function f2() -> int:
    for v1 in await f1():
        pass
    await f1()
    return 0
function start() -> int:
    let v2 = f2()
    return 0
