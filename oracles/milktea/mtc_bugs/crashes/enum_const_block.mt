# Bug: A constant that names an enum `const` block
# Why: A constant may name another (§3.2).
# Expected: C.
# Actual, from `emit-c`: it says `unsupported expression type NilClass`.
# Fails on: 0.3.27, 0.4.23
# Witness of: const-computed-enum
enum E1:
    e1
const C1 -> E1:
    return E1.e1
const C2: E1 = C1
function main() -> int:
    let v1 = C2
    return 0
