# Bug: A struct with a primitive type's name
# Why: An ill-formed program should get a diagnostic.
# Expected: a diagnostic.
# Actual, from `emit-c`: it says `undefined method 'define_fields'`.
# Fails on: 0.4.23
struct bool:
    x1: int
function main() -> int:
    return 0
