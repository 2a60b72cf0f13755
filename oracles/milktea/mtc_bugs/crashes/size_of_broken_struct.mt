# Bug: `size_of` a struct whose field has an unknown type
# Why: An ill-formed program should get a diagnostic.
# Expected: a diagnostic.
# Actual, from `emit-c`: it says `undefined method '[]'`.
# Fails on: 0.4.23
struct S1:
    x1: S2
static_assert(size_of(S1) == 0, "")
function main() -> int:
    return 0
