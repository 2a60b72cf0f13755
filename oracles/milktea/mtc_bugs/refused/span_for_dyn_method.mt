# Bug: An array is not made into a span for a method of a `dyn`
# Why: An array may be passed where a span is expected (§7).
# Expected: it builds and exits with 0.
# Actual, from `build`: it says `argument 1 of i1 expects span[int], got array[int, 1]`.
# Fails on: 0.3.27, 0.4.23
# Witness of: dyn-argument-borrow
interface I1:
    function i1(p1: span[int]) -> void
struct S1 implements I1:
    x1: int
extending S1:
    function i1(p1: span[int]) -> void:
        pass
function main() -> int:
    var v1 = S1(x1 = 0)
    var v2 = array[int, 1](0)
    let v3 = adapt[I1](ref_of(v1))
    v3.i1(v2)
    return 0
