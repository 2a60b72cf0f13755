# Bug: When one generic `async` function awaits another, their type arguments are mixed up
# Expected: C.
# Fails on: none
# Witness of: awaited-generic
async function f1[T1](p1: T1) -> T1:
    return p1
async function f2[T2](p2: T2) -> T2:
    return await f1[T2](p2)
async function f3() -> int:
    let v1 = await f2[bool](true)
    return await f2[int](0)
function start() -> int:
    let v2 = f3()
    return 0
