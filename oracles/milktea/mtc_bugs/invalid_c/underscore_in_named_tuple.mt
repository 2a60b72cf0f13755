# Bug: A named tuple's C type is spelled in two ways if a field's name ends with `_`
# Why: A tuple's fields may have names (§5.1).
# Expected: it builds and exits with 0.
# Actual, from `build`: the C compiler says `undeclared`.
# Fails on: 0.3.27, 0.4.23
# Witness of: underscore-in-named-tuple
function main() -> int:
    let v1 = (a__ = 1, __ = 2).a__
    return 0
