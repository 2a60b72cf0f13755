# Bug: A method cannot stand in a struct's body
# Expected: it prints `1\n`.
# Actual, from `build`: it says `expected ':' after field name`.
# Fails on: 0.3.27
# Witness of: nested-methods
external function printf(format: cstr, ...) -> int
struct S1:
    x1: int
    function m1() -> int:
        return this.x1
function main() -> int:
    printf(c"%d\n", S1(x1 = 1).m1())
    return 0
