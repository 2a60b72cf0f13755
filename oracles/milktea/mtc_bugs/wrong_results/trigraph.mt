# Bug: `??!` in a string becomes `|`
# Why: On record before the generator was written. Only `\` starts an escape (§2.3).
# Expected: it prints `??!\n`.
# Actual, from `build`: it prints `|\n`.
# Fails on: 0.3.27, 0.4.23
# Witness of: string-escapes
external function printf(format: cstr, ...) -> int
function main() -> int:
    let v1 = "??!"
    printf(c"%.*s\n", int<-v1.len, v1.data)
    return 0
