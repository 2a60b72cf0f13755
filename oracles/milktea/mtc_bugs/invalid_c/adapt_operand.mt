# Bug: Every `adapt` of one type to one interface reuses the first one's operand
# Why: Each `adapt` takes its own value (§3.5). Within one function the result is silently wrong.
# Expected: it builds and exits with 0.
# Actual, from `build`: the C compiler says `undeclared (first use in this function)`.
# Fails on: 0.3.27, 0.4.23
# Witness of: second-adapt
struct S1 implements I1:
    x1: int
extending S1:
    function m1(p1: dyn[I2]) -> int:
        return 0
    editable function m2() -> void:
        let v1 = S2()
interface I2:
    editable function m3(p2: S1) -> void
interface I1:
    function m1(p1: dyn[I2]) -> int
    editable function m2() -> void
struct S2 implements I1:
    x2: int
extending S2:
    function m1(p1: dyn[I2]) -> int:
        var v2: S3
        var v3: S4
        return adapt[I1](ref_of(v2)).m1(adapt[I2](ref_of(v3)))
    editable function m2() -> void:
        pass
struct S3 implements I1:
    x3: int
extending S3:
    function m1(p1: dyn[I2]) -> int:
        return 0
    editable function m2() -> void:
        pass
struct S4 implements I2:
    x4: int
extending S4:
    editable function m3(p2: S1) -> void:
        let v4 = adapt[I1](ref_of(g1))
var g1: S3
function main() -> int:
    let v4 = adapt[I1](ref_of(g1))
    return 0
