# Bug: Names that are destructured in an inner block are unknown to lowering
# Expected: it prints `1\n`.
# Fails on: none
# Witness of: nested-destructuring
external function printf(format: cstr, ...) -> int
function main() -> int:
    let v1 = (1, 2)
    if v1._0 == 1:
        let (v2, v3) = v1
        printf(c"%d\n", v2)
    return 0
