# Bug: A `const` block that gives a variant
# Why: `check` accepts the program (§3.2).
# Expected: C, or `check` refuses it.
# Actual, from `emit-c`: it says `has no compile-time value`.
# Fails on: 0.3.27, 0.4.23
# Witness of: const-computed-aggregate
const C1: int = 0
const C2: int = C1
struct S1[T1, T2]:
    x1: T1
const C3: int = 0
const C4: bool = false
const C5: int = if false: (if C4: 0 else: 0) else: C3
const C6 -> S1[Option[int], int]:
    return S1[Option[int], int](x1 = Option[int].none)
function main() -> int:
    let v1 = C6
    let v2 = C5
    let v3 = C2
    return 0
