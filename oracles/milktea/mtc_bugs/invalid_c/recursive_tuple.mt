# Bug: A variant that holds itself in a tuple
# Why: Recursive variants are supported (§3.4b).
# Expected: it builds and exits with 0.
# Actual, from `build`: the C compiler says `has incomplete type`.
# Fails on: 0.3.27, 0.4.23
# Witness of: recursive-tuple
variant V1:
    c1
    c2(x1: (V1, int))
function main() -> int:
    let v1 = V1.c2(x1 = (V1.c1, 0))
    return 0
