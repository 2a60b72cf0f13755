# Bug: `offset_of` in a format string does not bring in its C header
# Why: It is a primary expression (§5.1).
# Expected: it builds and exits with 0.
# Actual, from `build`: the C compiler says `expected expression before`.
# Fails on: 0.3.27, 0.4.23
# Witness of: offset-without-header
struct S1:
    x1: int
function main() -> int:
    let v1 = f"#{offset_of(S1, x1)}"
    return 0
