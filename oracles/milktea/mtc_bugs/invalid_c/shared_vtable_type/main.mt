# Bug: Interfaces of one name in two modules share a vtable type
# Why: Modules have their own names (§1, §3.5).
# Expected: it builds and exits with 0.
# Actual, from `build`: the C compiler says `has no member named`.
# Fails on: 0.3.27, 0.4.23
# Witness of: same-interface-name
import first
interface I1:
    function m1() -> int
struct S1 implements first.I1:
    x1: int
extending S1:
    function m2() -> void:
        pass
struct S2 implements I1:
    x2: int
extending S2:
    function m1() -> int:
        return 0
function main() -> int:
    var v1: S1
    var v2: S2
    let v3 = adapt[first.I1](ref_of(v1))
    let v4 = adapt[I1](ref_of(v2))
    return 0
