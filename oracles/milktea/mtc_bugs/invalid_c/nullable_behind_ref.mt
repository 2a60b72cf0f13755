# Bug: `read(p) == null` does not follow the reference
# Why: `read` gives the value that is referred to (§7.0).
# Expected: it prints `1\n`.
# Actual, from `build`: the C compiler says `is a pointer; did you mean to use`.
# Fails on: 0.3.27, 0.4.23
# Witness of: nullable-behind-pointer
external function printf(format: cstr, ...) -> int
function f1(p1: ref[int?]) -> bool:
    return read(p1) == null
function main() -> int:
    var v1: int? = null
    printf(c"%d\n", f1(v1))
    return 0
