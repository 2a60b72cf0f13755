# Bug: The `?` after a tuple type is dropped
# Why: `T?` is valid for any type (§6.3).
# Expected: it builds and exits with 0.
# Actual, from `build`: it says `cannot assign null to v1: expected (int, int)`.
# Fails on: 0.3.27, 0.4.23
# Witness of: nullable-compound
function main() -> int:
    let v1: (int, int)? = null
    return 0
