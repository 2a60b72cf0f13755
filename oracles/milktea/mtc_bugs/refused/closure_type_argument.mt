# Bug: A `proc` type as a type argument in an expression
# Why: Generic containers may hold closures (§3.3).
# Expected: it builds and exits with 0.
# Actual, from `build`: it says `expected ':' before proc body`.
# Fails on: 0.3.27, 0.4.23
# Witness of: callable-type-argument
function main() -> int:
    let v1 = Option[proc() -> int].none
    return 0
