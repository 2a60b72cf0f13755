# Bug: In C, a tuple is declared after the struct that holds it
# Expected: it prints `1\n`.
# Actual, from `build`: the C compiler says `has incomplete type`.
# Fails on: 0.3.27
# Witness of: fixed-since-0.3
external function printf(format: cstr, ...) -> int
struct S1:
    x1: (int, int)
function main() -> int:
    let v1 = S1(x1 = (1, 2))
    printf(c"%d\n", v1.x1._0)
    return 0
