# Bug: A format string on the right of `and` is released outside its C scope
# Why: A format string is a literal (§2.3).
# Expected: it prints `1\n`.
# Actual, from `build`: the C compiler says `undeclared`.
# Fails on: 0.3.27, 0.4.23
# Witness of: format-in-lazy-operand
external function printf(format: cstr, ...) -> int
function main() -> int:
    let v1 = 1
    let v2 = v1 == 1 and f"#{v1}" == "1"
    printf(c"%d\n", v2)
    return 0
