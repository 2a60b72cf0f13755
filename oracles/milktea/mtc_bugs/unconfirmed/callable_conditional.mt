# Bug: An `if` expression that gives a `proc` releases it twice
# Expected: it prints `1\n`.
# Fails on: none
# Witness of: callable-conditional
external function printf(format: cstr, ...) -> int
function main() -> int:
    let v1 = 1
    let v2 = proc() -> int:
        return v1
    if v1 == 1:
        let v3 = if v1 == 1: v2 else: v2
    printf(c"%d\n", v2())
    return 0
