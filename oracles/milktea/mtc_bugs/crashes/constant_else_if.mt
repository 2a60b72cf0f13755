# Bug: `else if` on a constant
# Why: A condition need only be a `bool` (§4.1).
# Expected: it builds and exits with 0.
# Actual, from `build`: it says `undefined method 'sub'`.
# Fails on: 0.3.27, 0.4.23
# Witness of: constant-else-if
function main() -> int:
    let v1 = 0
    if v1 == 1:
        pass
    else if true:
        pass
    return 0
