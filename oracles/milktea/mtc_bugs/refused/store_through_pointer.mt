# Bug: A store through a pointer that is not in a variable
# Why: Pointer indexing needs only `unsafe` (§4.5).
# Expected: it is accepted.
# Actual, from `check`: it says `invalid assignment target`.
# Fails on: 0.3.27, 0.4.23
# Witness of: store-through-call
function main() -> int:
    var v1 = 0
    unsafe: ptr_of(v1)[0] = 0
    return 0
