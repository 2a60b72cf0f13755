# Bug: A `dyn` value that is never stored lacks its C type
# Why: `adapt` gives a `dyn` value (§3.5).
# Expected: it builds and exits with 0.
# Actual, from `build`: the C compiler says `undeclared (first use in this function)`.
# Fails on: 0.3.27, 0.4.23
# Witness of: undeclared-view-type
struct S1 implements I1:
    x1: int
extending S1:
    function m1() -> S1:
        return S1()
interface I1:
    function m1() -> S1
var g1: S1
function main() -> int:
    adapt[I1](ref_of(g1)).m1()
    return 0
