# Bug: A call with a type argument, in a `const function` that runs at run time
# Why: The checker accepts it.
# Expected: it builds and exits with 0.
# Actual, from `emit-c`: it says `unknown generic type f2`.
# Fails on: 0.4.23
const function f1():
    var v1 = 0
    f2[ptr[int]](if f3(): ptr_of(v1) else: ptr_of(v1))
function f2[T1](p1: T1):
    pass
function f3() -> bool:
    return true
function main() -> int:
    f1()
    return 0
