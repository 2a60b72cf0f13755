# Bug: A value is not wrapped for a method's nullable parameter
# Expected: it builds and exits with 0.
# Actual, from `build`: the C compiler says `incompatible type for argument 1 of`.
# Fails on: 0.3.27
# Witness of: nullable-indirect-argument
struct S1:
    x1: int
extending S1:
    function m1(p1: int?) -> void:
        pass
function main() -> int:
    let v1 = S1(x1 = 0)
    v1.m1(1)
    return 0
