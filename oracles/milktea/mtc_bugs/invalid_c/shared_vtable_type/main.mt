# Bug: Interfaces of one name in two modules share a vtable type
# Why: Modules have their own names (§1, §3.5).
# Expected: it builds and exits with 0.
# Actual, from `build`: the C compiler says `has no member named`.
import first
interface I1:
    function m1() -> int
struct S1 implements first.I1:
    x1: int
extending S1:
    editable function m2() -> void:
        pass
var g1: S1
struct S2 implements I1:
    x2: int
    function m1() -> int:
        let v1 = adapt[first.I1](ref_of(g1))
        return 0
var g2: S2
function main() -> int:
    let v2 = adapt[I1](ref_of(g2))
    return 0
