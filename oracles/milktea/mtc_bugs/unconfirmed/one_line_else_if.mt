# Bug: `if a: x else if b:` does not parse when the second body is a block
# Expected: it prints `2\n`.
# Fails on: none
# Witness of: one-line-else-if
external function printf(format: cstr, ...) -> int
function main() -> int:
    let v1 = 0
    if v1 == 1: printf(c"%d\n", 1) else if v1 == 0:
        printf(c"%d\n", 2)
        pass
    return 0
