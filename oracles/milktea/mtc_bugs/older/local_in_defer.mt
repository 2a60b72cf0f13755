# Bug: A local under `defer` counts as unset
# Expected: it prints `1\n`.
# Actual, from `build`: it says `read of 'v2' before definite assignment`.
# Fails on: 0.3.27
# Witness of: locals-in-defer
external function printf(format: cstr, ...) -> int
function main() -> int:
    let v1 = 0
    defer:
        let v2 = 1
        printf(c"%d\n", v2)
    if v1 == 1:
        return 0
    return 0
