# Bug: A generic struct's method infers the type parameter again, from its argument
# Why: The manual is silent on how a method's types are inferred.
# Expected: it builds and exits with 0.
# Actual, from `build`: it says `conflicting type argument T1 for function m1: got long and int`.
# Fails on: 0.3.27, 0.4.23
# Witness of: widening-to-type-parameter
struct S1[T1]:
    x1: T1
extending S1[T1]:
    function m1(p1: T1) -> void:
        pass
function main() -> int:
    let v1 = S1[long](x1 = 0)
    let v2 = 0
    v1.m1(v2)
    return 0
