# Bug: Vector arithmetic evaluates an operand once for each component
# Why: `f1()` stands once in the program (§6.1).
# Expected: it prints `0\n`.
# Actual, from `build`: it prints `0\n0\n`.
# Fails on: 0.3.27, 0.4.23
# Witness of: evaluated-twice
external function printf(format: cstr, ...) -> int
function f1() -> ivec2:
    printf(c"%d\n", 0)
    return ivec2()
function main() -> int:
    let v1 = ivec2() + f1()
    return 0
