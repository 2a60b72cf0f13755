# Bug: A closure that captures `this` in an editable method copies the pointer
# Why: A struct may be captured (§3.3).
# Expected: it builds and exits with 0.
# Actual, from `build`: the C compiler says `incompatible types when assigning to type`.
# Fails on: 0.3.27, 0.4.23
# Witness of: capture-this
struct S1:
    x1: int
extending S1:
    editable function m1() -> void:
        let v1 = proc() -> int:
            return this.x1
function main() -> int:
    var v2 = S1(x1 = 0)
    v2.m1()
    return 0
