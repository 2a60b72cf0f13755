# Bug: Structs have no `==`
# Expected: it prints `1\n`.
# Actual, from `build`: it says `operator == is not supported for struct type main.S1`.
# Fails on: 0.3.27
# Witness of: struct-equality
external function printf(format: cstr, ...) -> int
struct S1:
    x1: int
function main() -> int:
    let v1 = S1(x1 = 0)
    printf(c"%d\n", v1 == v1)
    return 0
