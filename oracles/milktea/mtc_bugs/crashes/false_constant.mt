# Bug: A constant that is `false` has no value
# Why: A `const` block may name other constants (§3.2).
# Expected: C.
# Actual, from `emit-c`: it says `has no compile-time value`.
# Fails on: 0.3.27, 0.4.23
# Witness of: const-false
const C1 -> bool:
    return false
const C2 -> bool:
    return C1
function main() -> int:
    let v1 = C2
    return 0
