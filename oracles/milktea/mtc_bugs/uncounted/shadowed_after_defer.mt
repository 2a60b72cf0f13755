# Bug: A `defer` reads a later local that hides the one that it names
# Why: The manual says of shadowing only that it draws a warning.
# Expected: it prints `1\n`.
# Actual, from `build`: it prints `2\n`.
# Fails on: 0.3.27, 0.4.23
# Witness of: shadowed-after-defer
external function printf(format: cstr, ...) -> int
function main() -> int:
    let v1 = 1
    if v1 == 1:
        defer:
            printf(c"%d\n", v1)
        let v1 = 2
    return 0
