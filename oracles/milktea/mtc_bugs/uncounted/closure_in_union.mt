# Bug: A union releases its `proc` member while it holds another
# Why: The manual does not say whether a union may hold a `proc`.
# Expected: it builds and exits with 0.
# Actual, from `build`: it dies of `SIGSEGV`.
# Fails on: 0.3.27, 0.4.23
# Witness of: closure-in-union
union U1:
    x1: long
    x2: proc() -> void
function main() -> int:
    let v1 = U1(x1 = 1)
    return 0
