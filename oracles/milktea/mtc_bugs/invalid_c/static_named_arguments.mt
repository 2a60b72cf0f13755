# Bug: Named arguments of a static method are passed by position
# Why: Arguments may be given by name (§3.7).
# Expected: it builds and exits with 0.
# Actual, from `build`: the C compiler says `incompatible type for argument 1`.
# Fails on: 0.3.27, 0.4.23
# Witness of: named-arguments-misplaced
struct S1:
    x1: int
extending S1:
    static function m1(p1: int, p2: S1) -> S1:
        return p2
function main() -> int:
    let v1 = S1.m1(p2 = S1(), p1 = 0)
    return 0
