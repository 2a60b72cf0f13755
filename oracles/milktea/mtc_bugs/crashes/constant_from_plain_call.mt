# Bug: The checker accepts a plain function's call as a constant's value
# Why: An ill-formed program should get a diagnostic.
# Expected: a diagnostic.
# Actual, from `emit-c`: it says `constant C1 initializer is not a compile-time value`.
# Fails on: 0.3.27, 0.4.23
function f1() -> int:
    return 0
const C1: int = f1()
function main() -> int:
    return 0
