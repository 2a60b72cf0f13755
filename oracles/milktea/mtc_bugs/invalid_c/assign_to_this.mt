# Bug: Assigning to `this` assigns to the pointer
# Why: `check` accepts the program (§3.6).
# Expected: it builds and exits with 0, or `check` refuses it.
# Actual, from `build`: the C compiler says `incompatible types when assigning`.
# Fails on: 0.3.27, 0.4.23
# Witness of: assign-to-this
struct S1:
    x1: int
extending S1:
    editable function m1() -> int:
        this = S1()
        return 0
function main() -> int:
    var v1: S1
    let v2 = v1.m1()
    return 0
