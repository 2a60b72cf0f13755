# Bug: The checker passes over an unknown name in a `const` block
# Why: An ill-formed program should get a diagnostic.
# Expected: a diagnostic.
# Actual, from `emit-c`: it says `constant C1 has no compile-time value`.
# Fails on: 0.3.27, 0.4.23
const C1 -> int:
    return v1
function main() -> int:
    return 0
