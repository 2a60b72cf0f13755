# Bug: A last hexadecimal digit `b` is also taken for the suffix of `byte`
# Why: `0xcb` is an integer literal, like `0xff` (§2.3).
# Expected: it prints `203\n`.
# Actual, from `build`: it prints `-53\n`.
# Fails on: 0.3.27, 0.4.23
# Witness of: hexadecimal-b
external function printf(format: cstr, ...) -> int
function main() -> int:
    let v1 = 0xcb
    printf(c"%d\n", v1)
    return 0
