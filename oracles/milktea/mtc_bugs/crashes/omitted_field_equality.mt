# Bug: A struct with an omitted field, compared while compiling
# Why: `==` on constant structs folds (§3.4b).
# Expected: C.
# Actual, from `emit-c`: it says `has no compile-time value`.
# Fails on: 0.3.27, 0.4.23
# Witness of: const-omitted-zero
struct S1:
    x1: int
variant V1:
    c1(x2: int)
    c2(x3: int, x4: V1)
const C1: int = 0
const C2 -> int:
    return if S1(x1 = 0) != S1(): 0 else: 0
function main() -> int:
    let v1 = V1.c2(x4 = V1.c1(x2 = C1), x3 = C2)
    return 0
