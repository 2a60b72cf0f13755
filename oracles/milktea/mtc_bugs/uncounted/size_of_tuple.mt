# Bug: `size_of` crashes on a tuple type
# Why: The manual promises it only for a type's name or a compile-time type.
# Expected: it builds and exits with 0.
# Actual, from `build`: it says `undefined method 'name'`.
# Fails on: 0.3.27, 0.4.23
# Witness of: size-of-tuple
function main() -> int:
    let v1 = size_of((int, int)) >= align_of((int, int))
    return 0
