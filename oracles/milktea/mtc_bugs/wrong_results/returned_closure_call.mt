# Bug: Calling a closure that a call returns makes that call twice
# Why: `f1()` stands once in the program (§5.2).
# Expected: it prints `0\n`.
# Actual, from `build`: it prints `0\n0\n`.
# Fails on: 0.3.27, 0.4.23
# Witness of: evaluated-twice
external function printf(format: cstr, ...) -> int
function f1() -> proc() -> void:
    printf(c"%d\n", 0)
    return proc() -> void:
        pass
function main() -> int:
    f1()()
    return 0
