# Bug: `==` on a variant that holds a recursive one
# Why: A variant compares by its payload, and recursive ones are supported (§3.4b).
# Expected: it prints `1\n`.
# Actual, from `build`: the C compiler says `invalid operands to binary != (have`.
# Fails on: 0.4.23
# Witness of: nested-recursive-equality
external function printf(format: cstr, ...) -> int
variant V1:
    c1
    c2(x1: array[V1, 1])
variant V2:
    c3(x2: V1)
function main() -> int:
    let v1 = V2.c3(x2 = V1.c1)
    printf(c"%d\n", v1 == v1)
    return 0
