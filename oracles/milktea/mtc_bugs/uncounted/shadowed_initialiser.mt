# Bug: An inner `let x = x + 1` reads the new, unset `x`
# Why: `check` takes it for the outer one. The manual says of shadowing only that it draws a warning.
# Expected: it prints `1\n`.
# Actual, from `build`: it prints `0\n`.
# Fails on: 0.3.27, 0.4.23
# Witness of: shadowed-initialiser
external function printf(format: cstr, ...) -> int
function main() -> int:
    let v1 = 12345
    if v1 > 0:
        let v1 = v1 + 1
        printf(c"%d\n", v1 == 12346)
    return 0
