# Bug: The checker takes a type's name for a value
# Why: An ill-formed program should get a diagnostic.
# Expected: a diagnostic.
# Actual, from `emit-c`: it says `unknown identifier int`.
# Fails on: 0.3.27, 0.4.23
function main() -> int:
    int
    return 0
